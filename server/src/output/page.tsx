import { createHash } from "node:crypto";
import type { ComponentChildren } from "preact";
import { renderToString } from "preact-render-to-string";
import { printable } from "../base/printable";
import { Grid, type LinkOf } from "./page-grid";
import { PAGE_STYLE } from "./page-style";
import type { Table, TableDocument } from "./tables/document";

const OPEN_ROWS = 10;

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

export const Heading = ({
  document: { title, summary = [], notes, warnings = [] },
  subtitle,
}: {
  document: TableDocument;
  subtitle?: string;
}) => (
  <header>
    <h1>{printable(title)}</h1>
    {subtitle && <p class="note">{subtitle}</p>}
    {summary.map((sentence) => (
      <p class="lead">{printable(sentence)}</p>
    ))}
    <Notes notes={notes} />
    {warnings.map((warning) => (
      <p class="warning">
        <strong>Warning:</strong> {printable(warning)}
      </p>
    ))}
  </header>
);

interface SectionProps {
  table: Table;
  id?: string;
  chart?: ComponentChildren;
  linkOf?: LinkOf;
  /** Whether a long table shows only its first rows until it is unfolded. */
  folds?: boolean;
}

/** A table under its title. */
export function Section({ table, id, chart, linkOf, folds = false }: SectionProps) {
  const open = folds && table.rows.length > 2 * OPEN_ROWS ? OPEN_ROWS : table.rows.length;
  const rest = table.rows.slice(open);
  return (
    <section id={id}>
      <h2>{printable(table.title)}</h2>
      {chart}
      <Grid table={{ ...table, rows: table.rows.slice(0, open) }} linkOf={linkOf} />
      {rest.length > 0 && (
        <details>
          <summary>{rest.length} more rows</summary>
          <Grid table={{ ...table, rows: rest }} linkOf={(row, heading) => linkOf?.(open + row, heading)} />
        </details>
      )}
      <Notes notes={table.notes} />
    </section>
  );
}
