import { stringify } from "csv-stringify/sync";
import { printable } from "../../base/printable";
import { isFigure, type Cell, type TableFormat } from "./document";

type CsvField = [heading: string, value: string | number | null | undefined];

/** Trimmed, because a spreadsheet may do so itself, and then find a formula. */
const text = (value: string): string => printable(value).trim();

function fieldsOf(heading: string, cell: Cell): CsvField[] {
  if (!isFigure(cell)) return [[heading, typeof cell === "string" ? text(cell) : cell]];
  const fields: CsvField[] = [[heading, cell.value]];
  if (cell.deviation !== undefined) fields.push([`${heading} SD`, cell.deviation]);
  if (cell.interval !== undefined)
    fields.push([`${heading} low`, cell.interval?.[0]], [`${heading} high`, cell.interval?.[1]]);
  return fields;
}

/** One rectangle that any CSV reader takes: the first column names each row's table. Notes and warnings have no place in it. */
export const csvTables: TableFormat = ({ tables }) => {
  const records = tables.flatMap(({ title, columns, rows }) =>
    rows.map((row) =>
      new Map(columns.flatMap((heading, column) => fieldsOf(heading, row[column] ?? null))).set("Table", text(title)),
    ),
  );
  const headings = [...new Set(["Table", ...records.flatMap((record) => [...record.keys()])])];
  return stringify([headings.map(text), ...records.map((record) => headings.map((heading) => record.get(heading)))], {
    escape_formulas: true,
    // Where the list separator is a semicolon, one would otherwise start a cell of its own.
    quoted_match: ";",
  });
};
