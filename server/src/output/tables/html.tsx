import { Heading, renderPage, Section } from "../page";
import type { TableFormat } from "./document";

export const htmlTables: TableFormat = (document) =>
  renderPage(
    document.title,
    <>
      <Heading document={document} />
      {document.tables.map((table) => (
        <Section table={table} />
      ))}
    </>,
  );
