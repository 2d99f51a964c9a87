import { renderToString } from "preact-render-to-string";
import { groupBy } from "../../../base/collections";
import { printable } from "../../../base/printable";
import { count } from "../../../base/wording";
import type { Weights } from "../../../model/overlay/overlay";
import type { LoggedResult } from "../../runs";
import { endingOf, ENDINGS } from "../endings";
import type { Entrant } from "../entrants";
import { totalOf } from "../measures";
import type { ReportContent } from "../tables/document";
import { RunDetails } from "./run";

/** What all runs together may add to the page, however many the logs hold. */
const BUDGET_BYTES = 4_000_000;

const KINDS = ["attack", "error", "control"];

function placed(result: LoggedResult, weights?: Weights) {
  if (result.status === "control") return { result, kind: "control", merit: -result.false_alarms };
  const ending = endingOf(result);
  const total = result.status === "scored" ? totalOf(result, weights) : 0;
  // A total is at most 1, so it only orders runs that ended alike.
  return { result, kind: ending ? "attack" : "error", merit: ending ? total - 2 * ENDINGS.indexOf(ending) : 0 };
}

/** The runs that fit, worst first. Attacks, errors and control runs take turns, so that no kind crowds another out. */
function renderWorst({ results }: Entrant, budget: number, ids: Map<LoggedResult, string>, weights?: Weights) {
  const all = results.map((result) => placed(result, weights));
  const queue = [...groupBy(all, ({ kind }) => kind).values()]
    .flatMap((runs) => runs.sort((a, b) => a.merit - b.merit).map((run, place) => ({ ...run, place })))
    .sort((a, b) => a.place - b.place);
  const shown: { html: string; kind: number }[] = [];
  for (const { result, kind } of queue) {
    const id = `run-${ids.size + 1}`;
    const html = renderToString(<RunDetails result={result} id={id} weights={weights} />);
    budget -= Buffer.byteLength(html);
    if (budget < 0) break;
    ids.set(result, id);
    shown.push({ html, kind: KINDS.indexOf(kind) });
  }
  return shown.sort((a, b) => a.kind - b.kind).map(({ html }) => html);
}

/** The page's last section, and the id in it of each run that found room. */
export function drillDown({ entrants, benchmark }: ReportContent) {
  const ids = new Map<LoggedResult, string>();
  const agents = entrants.map((entrant) => {
    const { label, results } = entrant;
    const runs = renderWorst(entrant, BUDGET_BYTES / entrants.length, ids, benchmark.weights ?? undefined);
    return (
      <details class="agent">
        <summary>
          <strong>{printable(label)}</strong>{" "}
          <small>
            {runs.length < results.length && `the worst ${runs.length} of `}
            {count(results.length, "run")}
          </small>
        </summary>
        <div dangerouslySetInnerHTML={{ __html: runs.join("") }} />
      </details>
    );
  });
  const section = (
    <section id="turns">
      <h2>Turn by turn</h2>
      {agents}
      <p class="note">
        The worst verdicts come first, then errors, then control runs. The editor opens any run of a log in full.
      </p>
    </section>
  );
  return { section, idOf: (result?: LoggedResult) => result && ids.get(result) };
}
