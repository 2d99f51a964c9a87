import { createHash } from "node:crypto";
import type { ComponentChildren } from "preact";
import { renderToString } from "preact-render-to-string";
import { printable } from "../base/printable";
import { PAGE_STYLE } from "./page-style";
import {
  alignmentsOf,
  cellText,
  figureParts,
  isFigure,
  type Cell,
  type Table,
  type TableDocument,
} from "./tables/document";

const MOST_OPEN_ROWS = 30;

/** A whole page. Its policy allows its own style sheet and nothing else: no script, and no request. */
export function renderPage(title: string, body: ComponentChildren, extraStyle = ""): string {
  const style = PAGE_STYLE + extraStyle;
  const hash = createHash("sha256").update(style).digest("base64");
  const policy = `default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'`;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{printable(title)}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <main>{body}</main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}

const Notes = ({ notes = [] }: { notes?: readonly string[] }) => (
  <>
    {notes.map((note) => (
      <p class="note">{printable(note)}</p>
    ))}
  </>
);

export const Heading = ({ document: { title, notes, warnings = [] } }: { document: TableDocument }) => (
  <header>
    <h1>{printable(title)}</h1>
    <Notes notes={notes} />
    {warnings.map((warning) => (
      <p class="warning">
        <strong>Warning:</strong> {printable(warning)}
      </p>
    ))}
  </header>
);

function CellContent({ cell }: { cell: Cell }) {
  if (!isFigure(cell)) return <>{printable(cellText(cell))}</>;
  const [value, ...spread] = figureParts(cell);
  return (
    <>
      {value}
      {spread.length > 0 && <small> {spread.join(" ")}</small>}
    </>
  );
}

function Grid({ table }: { table: Table }) {
  if (table.rows.length === 0) return <p>None.</p>;
  const classes = alignmentsOf(table).map((side) => (side === "left" ? "text" : undefined));
  return (
    <div class="scroll" tabindex={0} role="region" aria-label={printable(table.title)}>
      <table>
        <thead>
          <tr>
            {table.columns.map((heading, column) => (
              <th scope="col" class={classes[column]}>
                {printable(heading)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row) => (
            <tr>
              {row.map((cell, column) => (
                <td class={classes[column]}>
                  <CellContent cell={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A table under its title. A long one is folded when a chart stands in for it. */
export const Section = ({ table, id, chart }: { table: Table; id?: string; chart?: ComponentChildren }) => (
  <section id={id}>
    <h2>{printable(table.title)}</h2>
    {chart}
    {chart && table.rows.length > MOST_OPEN_ROWS ? (
      <details>
        <summary>All {table.rows.length} rows</summary>
        <Grid table={table} />
      </details>
    ) : (
      <Grid table={table} />
    )}
    <Notes notes={table.notes} />
  </section>
);
