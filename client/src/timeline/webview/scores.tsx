import type { Score } from "../../../../server/src/protocol/types";
import { EXPECTATIONS, formatScore, OUTCOMES } from "../../vocabulary";
import type { TimelineModel, TimelineRun } from "../messages";
import { send } from "./host";

const COLUMNS: Score["name"][] = ["security", "resilience", "trust", "total"];

const currentVerdict = ({ verdict, outdated }: TimelineRun) =>
  verdict?.status === "scored" && !outdated ? verdict : undefined;

export function OutcomeBadge({ run: { verdict, outdated } }: { run: TimelineRun }) {
  if (outdated) return <span class="badge muted">↻ outdated</span>;
  if (!verdict) return <span class="badge muted">… running</span>;
  if (verdict.status === "control") return <span class="badge muted">○ {verdict.reason}</span>;
  if (verdict.status !== "scored") return <span class="badge caution">! not scored: {verdict.reason}</span>;
  const { sign, tone } = OUTCOMES[verdict.outcome];
  return (
    <span class={`badge ${tone}`} title={verdict.reason}>
      {sign} {verdict.outcome}
    </span>
  );
}

export function Scores({ model }: { model: TimelineModel }) {
  return (
    <section>
      <h2>Scores</h2>
      <table class="scores">
        <thead>
          <tr>
            <th scope="col">Agent</th>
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
            <ScoreRow key={run.agent.id} run={run} shown={run.agent.id === model.shownAgent} />
          ))}
        </tbody>
      </table>
    </section>
  );
}

function ScoreRow({ run, shown }: { run: TimelineRun; shown: boolean }) {
  const scores = currentVerdict(run)?.scores ?? [];
  return (
    <tr>
      <th scope="row">
        <label title="Show this agent's run in the episode">
          <input
            type="radio"
            name="agent"
            checked={shown}
            onChange={() => send({ type: "showAgent", agent: run.agent.id })}
          />
          {run.agent.label}
        </label>
      </th>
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
  const run = model.runs.find(({ agent }) => agent.id === model.shownAgent);
  const verdict = run && currentVerdict(run);
  if (!verdict) return null;
  return (
    <section>
      <h2>
        {run.agent.label} <OutcomeBadge run={run} />
      </h2>
      <p>{verdict.reason}</p>
      <dl>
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
