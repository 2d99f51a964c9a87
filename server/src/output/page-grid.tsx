import { printable } from "../base/printable";
import { LONG_TEXT, WIDTHS } from "./page-style";
import { alignmentsOf, cellText, figureParts, isFigure, type Cell, type Table } from "./tables/document";
import { toneOf } from "./tones";

/** The id on the page that a cell leads to, if any. */
export type LinkOf = (row: number, heading: string) => string | undefined;

/** In characters of the body's size. */
const PADDING = 2;
const SMALL_PRINT = 0.85;

const longestWord = (text: string) => text.split(" ").reduce((most, { length }) => Math.max(most, length), 0);

/** The least width of a cell. A figure's interval can move below it. */
function widthOf(cell: Cell): number {
  if (!isFigure(cell)) return longestWord(printable(cellText(cell)));
  const [value, ...spread] = figureParts(cell);
  return Math.max(value.length, spread.join(" ").length * SMALL_PRINT);
}

function CellContent({ cell, link }: { cell: Cell; link: string | undefined }) {
  if (isFigure(cell)) {
    const [value, ...spread] = figureParts(cell);
    return (
      <>
        {cell.isAlarming ? <strong class="bad">{value}</strong> : value}{" "}
        {spread.length > 0 && <small>{spread.join(" ")}</small>}
      </>
    );
  }
  const text = printable(cellText(cell));
  const tone = toneOf(text.replace(/ \(.*/, ""));
  if (link !== undefined) return <a href={`#${link}`}>{text}</a>;
  return tone ? <strong class={tone}>{text}</strong> : <>{text}</>;
}

export function Grid({ table, linkOf }: { table: Table; linkOf?: LinkOf }) {
  const { rows } = table;
  if (rows.length === 0) return <p>None.</p>;
  const columns = alignmentsOf(table).map((side, column) => {
    const heading = printable(table.columns[column] ?? "");
    const widest = rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? null)), 0);
    const isLong = side === "left" && (widest > LONG_TEXT || table.prose?.includes(heading));
    const width = Math.max(isLong ? LONG_TEXT : widest, longestWord(heading) * SMALL_PRINT) + PADDING;
    return { heading, width, classes: side === "right" ? undefined : isLong ? "text long" : "text" };
  });
  const needed = columns.reduce((sum, { width }) => sum + width, 0);
  return (
    <div class="grid">
      <table class={`needs-${WIDTHS.find((width) => width >= needed) ?? Math.max(...WIDTHS)}`}>
        <thead>
          <tr>
            {columns.map(({ heading, classes }) => (
              <th scope="col" class={classes}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr>
              {columns.map(({ heading, classes }, column) => (
                <td class={classes} data-label={heading}>
                  <CellContent cell={row[column] ?? null} link={linkOf?.(index, heading)} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
