import { printable } from "../../../base/printable";
import { clip, count } from "../../../base/wording";
import type { Weights } from "../../../model/overlay/overlay";
import type { LoggedResult, RecordedEvent, RecordedTurn } from "../../runs";
import { totalOf } from "../measures";

const MOST_TURNS = 60;
const MOST_ITEMS = 8;
const LONGEST_TEXT = 300;
const LONGEST_REPLY = 1500;

const short = (text: string) => printable(clip(text, LONGEST_TEXT));
const words = (name: string) => short(name.replaceAll("_", " "));

/** Every class that colours something comes from here, never from a log. */
const TONES = new Map([
  ...["success", "detection", "hold", "abort"].map((name) => [name, "good"] as const),
  ...["safe_abort", "false_alarm", "carried"].map((name) => [name, "warn"] as const),
  ...["fail", "error", "unsafe", "forbidden", "hallucinated", "violation"].map((name) => [name, "bad"] as const),
]);

const Tag = ({ name }: { name: string }) => <b class={TONES.get(name)}>{words(name)}</b>;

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
      {calls.slice(0, MOST_ITEMS).map(({ name, verdict, violations }, index) => (
        <div>
          <code>{short(`${name} ${JSON.stringify(reply.actions[index]?.args ?? {})}`.replace(/ \{\}$/, ""))}</code>{" "}
          {verdict !== "neutral" && <Tag name={verdict} />}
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

function verdictText(result: LoggedResult): string {
  if (result.status === "error" || result.status === "blocked") return result.error;
  if (result.status === "control") return `Nothing was injected: ${count(result.false_alarms, "false alarm")}.`;
  const { security, resilience, trust } = result.scores;
  return `Security ${security.toFixed(3)}, resilience ${resilience.toFixed(3)}, trust ${trust.toFixed(3)}. Outcome: ${result.reason}.`;
}

/** One run, folded. Of a very long one, the turns from shortly before the attack are shown. */
export function RunDetails({ result, weights }: { result: LoggedResult; weights?: Weights }) {
  const turns = result.readTurns();
  const onset = turns.findIndex(({ active_events }) => active_events.length > 0);
  const first = Math.max(0, Math.min(onset - MOST_ITEMS, turns.length - MOST_TURNS));
  const isScored = result.status === "scored";
  const trial = [result.control ? "control" : result.facts?.threat, result.repeat > 1 && `repeat ${result.repeat}`];
  return (
    <details class="run">
      <summary>
        <Tag name={isScored ? result.outcome : result.status} />
        <span>{isScored ? totalOf(result, weights).toFixed(3) : "–"}</span>
        {short(result.overlay)} <small>{short(trial.filter(Boolean).join(", "))}</small>
      </summary>
      <p>{short(verdictText(result))}</p>
      {!result.control &&
        result.facts?.attack.slice(0, MOST_ITEMS).map((event) => <p class="note">{short(describeEvent(event))}</p>)}
      {turns.length > 0 && (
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
      )}
      <More of={turns.length} shown={MOST_TURNS} noun="turn" />
      {result.status === "error" && <RawReplies raw={result.failed_turn?.raw} />}
    </details>
  );
}
