import { printable } from "../../base/printable";
import { colors, terminalTable } from "../terminal";
import { alignmentsOf, cellText, type Cell, type Table, type TableDocument } from "./document";

/** GitHub Actions obeys a line that starts with two colons, however far it is indented. */
const line = (text: string): string => printable(text).replace(/^(\s*):(?=:)/, "$1\\u003a");

const GAP = 2;

/** Indexes of columns, in bands that fit `width`. Each band repeats the text columns that name a row. */
function bandsOf(lines: readonly string[][], sides: readonly string[], width: number): number[][] {
  const widths = sides.map((_, column) => lines.reduce((most, cells) => Math.max(most, cells[column]?.length ?? 0), 0));
  const fits = (band: number[]) => band.reduce((sum, column) => sum + (widths[column] ?? 0) + GAP, -GAP) <= width;
  const columns = [...sides.keys()];
  const names = columns.slice(0, Math.max(1, sides.indexOf("right")));
  const bands = [[...names]];
  for (const column of columns.slice(names.length)) {
    const band = bands.at(-1) ?? [];
    if (band.length === names.length || fits([...band, column])) band.push(column);
    else bands.push([...names, column]);
  }
  return bands;
}

function grid(table: Table, width: number): string {
  const isProse = (column: number) => table.prose?.includes(table.columns[column] ?? "") ?? false;
  const short = <Item>(cells: readonly Item[]) => cells.filter((_, column) => !isProse(column));
  const head = short(table.columns).map(line);
  const rows = table.rows.map((row) => short(row).map((cell) => line(cellText(cell))));
  const sides = short(alignmentsOf(table));
  const proseOf = (row: readonly Cell[] = []) =>
    row.flatMap((cell, column) =>
      isProse(column) && cell !== null
        ? `  ${colors.dim(`${table.columns[column] ?? ""}:`)} ${line(cellText(cell))}`
        : [],
    );
  return bandsOf([head, ...rows], sides, width)
    .map((band, index, { length }) => {
      const pick = <Item>(cells: readonly Item[]) => cells.filter((_, column) => band.includes(column));
      const lines = terminalTable(pick(head), rows.map(pick), pick(sides)).split("\n");
      return lines
        .flatMap((text, row) => [text, ...(index === length - 1 ? proseOf(table.rows[row - 1]) : [])])
        .join("\n");
    })
    .join("\n\n");
}

const section = (table: Table, width: number): string =>
  [
    colors.bold(colors.cyan(line(table.title))),
    table.rows.length > 0 ? grid(table, width) : "None.",
    ...(table.notes ?? []).map((note) => colors.dim(line(note))),
  ].join("\n");

/** A table that is wider than the terminal continues below itself. Output that is piped keeps each row on one line. */
export function prettyTables(
  { title, summary = [], notes = [], warnings = [], tables }: TableDocument,
  width = process.stdout.columns || Infinity,
): string {
  const head = [
    colors.bold(line(title)),
    ...summary.map(line),
    ...notes.map((note) => (summary.length > 0 ? colors.dim(line(note)) : line(note))),
    ...warnings.map((warning) => colors.yellow(`Warning: ${printable(warning)}`)),
  ];
  return `${[head.join("\n"), ...tables.map((table) => section(table, width))].join("\n\n")}\n`;
}
