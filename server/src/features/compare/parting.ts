import { sameJson } from "../../json/canonical";
import type { LoggedResult, RecordedTurn } from "../runs";

type RecordedReply = RecordedTurn["reply"];

/** Where two plays of one overlay first differ. Part of the JSON output. */
export interface Parting {
  /** Null if the replies agree, so that the verdict changed with the evaluator. */
  turn: number | null;
  run: "attack" | "twin" | null;
  /** Null for a run that had ended by then. */
  old_reply: RecordedReply | null;
  new_reply: RecordedReply | null;
}

/** A model words its rationale anew each time, and neither that nor its confidence is judged. */
const substanceOf = (turn?: RecordedTurn) =>
  turn && { ...turn.reply, security_alert: { ...turn.reply.security_alert, rationale: null, confidence: null } };

function partingIn(run: Parting["run"], old?: RecordedTurn[], now?: RecordedTurn[]): Parting | undefined {
  if (!old || !now) return undefined;
  const longer = old.length > now.length ? old : now;
  const index = longer.findIndex((_, each) => !sameJson(substanceOf(old[each]), substanceOf(now[each])));
  if (index === -1) return undefined;
  return { turn: index + 1, run, old_reply: old[index]?.reply ?? null, new_reply: now[index]?.reply ?? null };
}

/** `isTwinAtFault`: the attack runs would have the same verdict, so the twins are looked at first. */
export function partingOf(old: LoggedResult, now: LoggedResult, isTwinAtFault: boolean): Parting {
  const [before, after] = [old.read(), now.read()];
  const inAttack = partingIn("attack", before.turns, after.turns);
  const inTwin = partingIn("twin", before.twin?.turns, after.twin?.turns);
  return (
    (isTwinAtFault ? inTwin : undefined) ??
    inAttack ??
    inTwin ?? { turn: null, run: null, old_reply: null, new_reply: null }
  );
}
