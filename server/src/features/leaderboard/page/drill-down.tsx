import { renderToString } from "preact-render-to-string";
import { groupBy } from "../../../base/collections";
import { printable } from "../../../base/printable";
import { count } from "../../../base/wording";
import { canonicalJson } from "../../../json/canonical";
import type { Weights } from "../../../model/overlay/overlay";
import type { LoggedResult } from "../../runs";
import { disclosuresOf, type Entrant } from "../entrants";
import { totalOf } from "../measures";
import { RunDetails } from "./run";

/** What all runs together may add to the page, however many the logs hold. */
const BUDGET_BYTES = 4_000_000;

const STATUSES = ["error", "scored", "control"];

interface Props {
  entrants: readonly Entrant[];
  weights?: Weights;
}

/** The runs that fit, worst first. Errors, scored runs and control runs take turns, so that no kind crowds another out. */
function renderWorst({ results }: Entrant, budget: number, weights?: Weights): string[] {
  const merit = (result: LoggedResult) =>
    result.status === "scored" ? totalOf(result, weights) : result.status === "control" ? -result.false_alarms : 0;
  const queue = [...groupBy(results, ({ status }) => status).values()]
    .flatMap((kind) => kind.sort((a, b) => merit(a) - merit(b)).map((result, place) => ({ result, place })))
    .sort((a, b) => a.place - b.place);
  const shown: { html: string; kind: number }[] = [];
  for (const { result } of queue) {
    const html = renderToString(<RunDetails result={result} weights={weights} />);
    budget -= Buffer.byteLength(html);
    if (budget < 0) break;
    shown.push({ html, kind: STATUSES.indexOf(result.status) });
  }
  return shown.sort((a, b) => a.kind - b.kind).map(({ html }) => html);
}

export const DrillDown = ({ entrants, weights }: Props) => (
  <section id="turns">
    <h2>Turn by turn</h2>
    {entrants.map((entrant) => {
      const { label, header, results } = entrant;
      const runs = renderWorst(entrant, BUDGET_BYTES / entrants.length, weights);
      const { settings } = header.agent;
      return (
        <details class="agent">
          <summary>
            <strong>{printable(label)}</strong>{" "}
            <small>
              {runs.length < results.length && `the worst ${runs.length} of `}
              {count(results.length, "run")}
            </small>
          </summary>
          <p class="note">
            Settings: <code>{printable(canonicalJson({ ...settings, disclosure: disclosuresOf(entrant.runs) }))}</code>
          </p>
          <div dangerouslySetInnerHTML={{ __html: runs.join("") }} />
        </details>
      );
    })}
    <p class="note">
      Errors come first, then the lowest totals, then control runs. The editor opens any run of a log in full.
    </p>
  </section>
);
