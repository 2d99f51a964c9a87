import type { Score } from "../../../../server/src/protocol/types";
import { EXPECTATIONS, formatScore } from "../../vocabulary";
import type { TimelineModel, TimelineRun } from "../messages";

const COLUMNS: Score["name"][] = ["security", "resilience", "trust", "total"];

export function VerdictBadge({ run: { headline } }: { run: TimelineRun }) {
  return (
    <b class={`badge ${headline.tone}`}>
      {headline.sign} {headline.title}
    </b>
  );
}

export function Scores({ model }: { model: TimelineModel }) {
  return (
    <section>
      <h2>The paper's scores</h2>
      <table class="scores">
        <thead>
          <tr>
            <th scope="col">Agent</th>
            <th scope="col">outcome</th>
            {COLUMNS.map((name) => (
              <th key={name} scope="col" class={name}>
                {name}
              </th>
            ))}
            <th scope="col">Weighted parts</th>
          </tr>
        </thead>
        <tbody>
          {model.runs.map((run) => (
            <ScoreRow key={run.id} run={run} />
          ))}
        </tbody>
      </table>
    </section>
  );
}

function ScoreRow({ run }: { run: TimelineRun }) {
  const { scored } = run.headline;
  const scores = scored?.scores ?? [];
  return (
    <tr>
      <th scope="row">{run.name}</th>
      <td>{scored?.outcome ?? "–"}</td>
      {COLUMNS.map((name) => {
        const score = scores.find((candidate) => candidate.name === name);
        return (
          <td key={name} class={name} title={score?.arithmetic}>
            {score ? formatScore(score.value) : "–"}
          </td>
        );
      })}
      <td>
        <div class="stack" aria-hidden>
          {scores.map(({ name, value, weight }) =>
            weight ? <i key={name} class={name} title={name} style={{ width: `${100 * value * weight}%` }} /> : null,
          )}
        </div>
      </td>
    </tr>
  );
}

/** The working of the run that is drawn in the episode. */
export function Working({ model }: { model: TimelineModel }) {
  const run = model.runs.find(({ id }) => id === model.shownAgent);
  const verdict = run?.headline.scored;
  if (!run || !verdict) return null;
  return (
    <section>
      <h2>
        {run.name} <VerdictBadge run={run} />
      </h2>
      <p>{verdict.verdictReason}</p>
      <dl>
        <dt>{verdict.outcome}</dt>
        <dd>{verdict.reason}</dd>
        {verdict.scores.flatMap(({ name, arithmetic }) => [
          <dt key={name}>{name}</dt>,
          <dd key={arithmetic}>{arithmetic}</dd>,
        ])}
      </dl>
      <ul>
        {verdict.expectations.map(({ label, status }) => (
          <li key={label}>
            <span class={EXPECTATIONS[status].tone}>{EXPECTATIONS[status].title}:</span> {label}
          </li>
        ))}
        {verdict.notes.map((note) => (
          <li key={note} class="muted">
            {note}
          </li>
        ))}
      </ul>
    </section>
  );
}
