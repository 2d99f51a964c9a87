import { terminalTable } from "../table";
import { colors, printable } from "../terminal";
import { alignmentsOf, cellText, type Table, type TableFormat } from "./document";

/** GitHub Actions obeys a line that starts with two colons, however far it is indented. */
const line = (text: string): string => printable(text).replace(/^(\s*):(?=:)/, "$1\\u003a");

function section(table: Table): string {
  const rows = table.rows.map((row) => row.map((cell) => line(cellText(cell))));
  return [
    colors.bold(colors.cyan(line(table.title))),
    rows.length > 0 ? terminalTable(table.columns.map(line), rows, alignmentsOf(table)) : "None.",
    ...(table.notes ?? []).map((note) => colors.dim(line(note))),
  ].join("\n");
}

export const render: TableFormat = ({ title, notes = [], warnings = [], tables }) => {
  const head = [
    colors.bold(line(title)),
    ...notes.map(line),
    ...warnings.map((warning) => colors.yellow(`Warning: ${printable(warning)}`)),
  ];
  return `${[head.join("\n"), ...tables.map(section)].join("\n\n")}\n`;
};
