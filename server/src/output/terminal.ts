import picocolors from "picocolors";
import stringWidth from "string-width";

/** Colour only on a terminal, whatever CI says: output that is piped gets parsed. */
export const colors = picocolors.createColors(
  !process.env.NO_COLOR && (process.stdout.isTTY || Boolean(Number(process.env.FORCE_COLOR))),
);

/** Measuring is slow, and most cells need none. */
export const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));

/** Columns without borders. Cells are printed as they are, so pass text from files through `printable`. */
export function terminalTable(
  head: readonly string[],
  rows: readonly (readonly (string | number)[])[],
  colAligns: ("left" | "right")[] = [],
): string {
  const lines = [head.map(colors.bold), ...rows.map((row) => row.map(String))].filter((line) => line.length > 0);
  const widths: number[] = [];
  for (const line of lines) {
    for (const [column, text] of line.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(text));
  }
  const pad = (text: string, column: number) => {
    const gap = " ".repeat((widths[column] ?? 0) - widthOf(text));
    return colAligns[column] === "right" ? gap + text : text + gap;
  };
  return lines.map((line) => line.map(pad).join("  ").trimEnd()).join("\n");
}
