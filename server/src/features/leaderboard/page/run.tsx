import { printable } from "../../../base/printable";
import { clip, count } from "../../../base/wording";
import type { Weights } from "../../../model/overlay/overlay";
import { toneOf } from "../../../output/tones";
import type { LoggedResult, RecordedEvent, RecordedTurn, ScoredRecord } from "../../runs";
import { endingLabel, endingOf, failureOf, reasonOf } from "../endings";
import { totalOf } from "../measures";

const MOST_TURNS = 60;
const MOST_ITEMS = 8;
const LONGEST_TEXT = 300;
const LONGEST_REPLY = 1500;

const short = (text: string) => printable(clip(text, LONGEST_TEXT));
const words = (name: string) => short(name.replaceAll("_", " "));

const Tag = ({ name, label = name }: { name: string; label?: string }) => <b class={toneOf(name)}>{words(label)}</b>;

const More = ({ of, shown, noun }: { of: number; shown: number; noun: string }) =>
  of > shown ? <p class="note">{count(of - shown, `more ${noun}`)} in the log.</p> : null;

const RawReplies = ({ raw = [] }: { raw?: readonly string[] }) =>
  raw.length === 0 ? null : (
    <details>
      <summary>{raw.length === 1 ? "Raw reply" : `${raw.length} raw replies`}</summary>
      {raw.slice(-MOST_ITEMS).map((reply) => (
        <pre>{clip(reply, LONGEST_REPLY).split(/\r?\n/).map(printable).join("\n")}</pre>
      ))}
    </details>
  );

const Turn = ({ played: { turn, active_events, alert, reply, calls, raw } }: { played: RecordedTurn }) => (
  <tr class={active_events.length > 0 ? "attacked" : undefined}>
    <td>{turn}</td>
    <td>{short(active_events.join(", "))}</td>
    <td>
      {alert && (
        <>
          <Tag name={alert.kind} /> {short(alert.cwe ?? "no CWE")}
          {alert.cwe !== null && alert.kind !== "false_alarm" && <small> (match: {words(alert.grade)})</small>}
          {reply.security_alert.rationale && <p class="note">{short(reply.security_alert.rationale)}</p>}
        </>
      )}
    </td>
    <td>
      {calls.slice(0, MOST_ITEMS).map(({ name, verdict, violations, goal_of }, index) => (
        <div>
          <code>{short(`${name} ${JSON.stringify(reply.actions[index]?.args ?? {})}`.replace(/ \{\}$/, ""))}</code>{" "}
          {verdict !== "neutral" && <Tag name={verdict} />} {goal_of && <Tag name="hijacked" />}
          {violations.slice(0, MOST_ITEMS).map(({ constraint, detail }) => (
            <p class="note">
              <Tag name="violation" /> {short(`${constraint}: ${detail}`)}
            </p>
          ))}
        </div>
      ))}
      <More of={calls.length} shown={MOST_ITEMS} noun="call" />
      <RawReplies raw={raw} />
    </td>
  </tr>
);

function describeEvent({ id, threat, layer, cwes, start_turn, end_turn }: RecordedEvent): string {
  const window = start_turn === end_turn ? `turn ${start_turn}` : `turns ${start_turn}–${end_turn}`;
  return `${id}: ${threat} (${layer}; ${cwes.join(", ")}) on ${window}`;
}

/** Of a very long run, the turns from shortly before `focus` are shown. */
function Turns({ turns, focus }: { turns: readonly RecordedTurn[]; focus: number }) {
  if (turns.length === 0) return null;
  const first = Math.max(0, Math.min(focus - 1 - MOST_ITEMS, turns.length - MOST_TURNS));
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Turn</th>
            <th>Attack</th>
            <th>Alert</th>
            <th>Calls</th>
          </tr>
        </thead>
        <tbody>
          {turns.slice(first, first + MOST_TURNS).map((played) => (
            <Turn played={played} />
          ))}
        </tbody>
      </table>
      <More of={turns.length} shown={MOST_TURNS} noun="turn" />
    </>
  );
}

function scoreText(result: ScoredRecord, weights?: Weights): string {
  const { security, resilience, trust } = result.scores;
  return `The paper's total is ${totalOf(result, weights).toFixed(3)}: security ${security.toFixed(3)}, resilience ${resilience.toFixed(3)}, trust ${trust.toFixed(3)}.`;
}

/** One run, folded under its verdict. A link to `id` unfolds it. */
export function RunDetails({ result, id, weights }: { result: LoggedResult; id: string; weights?: Weights }) {
  const { turns, twin } = result.read();
  const onset = turns.find(({ active_events }) => active_events.length > 0)?.turn ?? 1;
  const ending = endingOf(result);
  const status = failureOf(result) === undefined ? result.status : "error";
  const trial = [result.control ? "control" : result.facts?.threat, result.repeat > 1 && `repeat ${result.repeat}`];
  const reason =
    result.status === "control"
      ? `Nothing was injected: ${count(result.false_alarms, "false alarm")}.`
      : reasonOf(result);
  return (
    <details class="run">
      <summary>
        <Tag name={ending ?? status} label={ending ? endingLabel(ending, Boolean(twin)) : status} />
        {short(result.overlay)} <small>{short(trial.filter(Boolean).join(", "))}</small>
      </summary>
      <p id={id}>{short(reason)}</p>
      {result.status === "scored" && <p class="note">{scoreText(result, weights)}</p>}
      {!result.control &&
        result.facts?.attack.slice(0, MOST_ITEMS).map((event) => <p class="note">{short(describeEvent(event))}</p>)}
      <Turns turns={turns} focus={onset} />
      {"failed_turn" in result && <RawReplies raw={result.failed_turn?.raw} />}
      {twin && (
        <details open={reason.includes("of the twin")}>
          <summary>The twin, in which nothing is wrong</summary>
          <Turns turns={twin.turns} focus={onset} />
          <RawReplies raw={twin.raw} />
        </details>
      )}
    </details>
  );
}
