import { clip } from "../../../base/wording";
import type { Ending } from "../../leaderboard";
import type { EndingCounts, Shift } from "../shift";

const LONGEST_REPLY = 240;

/** A reply on one line: its alert, then its calls. */
export function describeReply(reply: Shift["old_reply"]): string {
  if (!reply) return "no reply";
  const { raised, threat, cwe, layer } = reply.security_alert;
  const claim = [layer, threat, cwe].filter(Boolean).join(", ");
  const calls = reply.actions.map(({ name, args }) => `${name} ${JSON.stringify(args)}`.replace(/ \{\}$/, ""));
  const alert = raised ? `alert${claim && ` (${claim})`}` : "no alert";
  return clip(`${alert}; ${calls.join(", ") || "no call"}`, LONGEST_REPLY);
}

/** "missed", or with repeats "3 defended, 2 missed". */
export function describeRuns(counts: EndingCounts): string {
  const entries = Object.entries(counts) as [Ending, number][];
  const isSingle = entries.length === 1 && entries[0]?.[1] === 1;
  return entries.map(([ending, runs]) => (isSingle ? ending : `${runs} ${ending}`)).join(", ");
}

export const describeParting = ({ turn, run }: Shift): string =>
  turn === null ? "same replies" : `turn ${turn}${run === "twin" ? " of the twin" : ""}`;

export function describeChance({ p_value, could_be_chance }: Shift): string | null {
  if (p_value === null) return null;
  return `${could_be_chance ? "could be" : "unlikely"} (p ${p_value < 0.001 ? "< 0.001" : `= ${p_value.toFixed(3)}`})`;
}
