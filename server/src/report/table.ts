import Table from "cli-table3";
import { colors } from "./terminal";

const BORDERS = [
  "top",
  "top-mid",
  "top-left",
  "top-right",
  "bottom",
  "bottom-mid",
  "bottom-left",
  "bottom-right",
  "left",
  "left-mid",
  "mid",
  "mid-mid",
  "right",
  "right-mid",
];

/** Columns without borders. Cells are printed as they are, so pass text from files through `printable`. */
export function terminalTable(
  head: readonly string[],
  rows: readonly (readonly (string | number)[])[],
  colAligns: ("left" | "right")[] = [],
): string {
  const table = new Table({
    head: head.map(colors.bold),
    colAligns,
    chars: { ...Object.fromEntries(BORDERS.map((border) => [border, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  table.push(...rows.map((row) => [...row]));
  return table.toString().replace(/ +$/gm, "");
}
