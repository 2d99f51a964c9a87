import { csvTables } from "./csv";
import type { TableDocument, TableFormat } from "./document";
import { htmlTables } from "./html";
import { markdownTables } from "./markdown";
import { prettyTables } from "./pretty";

/** The first is the default. */
export const TABLE_FORMATS = {
  pretty: prettyTables,
  csv: csvTables,
  markdown: markdownTables,
  html: htmlTables,
} satisfies Record<string, TableFormat>;

export type TableFormatName = keyof typeof TABLE_FORMATS;

export const renderTables = (document: TableDocument, format: TableFormatName): string =>
  TABLE_FORMATS[format](document);
