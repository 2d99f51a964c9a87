import type { ScoredView, Stage } from "../../../server/src/protocol/types";
import { lookOf, TROUBLE, type Look } from "../vocabulary";
import { isCurrent, shownRun, type PreviewState, type ShownRun } from "./state";

/** A run in one sentence, for the top of the episode, the status bar and the timeline. */
export interface Headline extends Look {
  title: string;
  reason: string;
  /** Only while it holds for the files as they are now. */
  scored?: ScoredView;
}

const WAITING: Look = { sign: "…", icon: "loading~spin", tone: "muted" };

/** How far a run that is under way has got. */
export function progressOf({ turns, twin, waiting }: ShownRun, stage: Stage): string {
  const ofTwin = twin ? `, and ${twin.length} of the twin's ${stage.twin.lastTurn}` : "";
  return waiting ?? `${turns.length} of ${stage.turns.length} turns played${ofTwin}`;
}

export function headlineOf(state: PreviewState, run = shownRun(state)): Headline {
  if (state.behind) return { ...WAITING, title: "updating", reason: "" };
  if (state.refusal) return { ...TROUBLE, title: "not evaluated", reason: state.refusal.message };
  if (!run || !state.stage) return { ...WAITING, title: "starting", reason: "" };
  if (!isCurrent(state, run)) {
    const reason = `${run.outdated ?? "the files have changed"}; evaluate again`;
    return { sign: "↻", icon: "history", tone: "muted", title: "outdated", reason };
  }
  const { verdict } = run;
  if (!verdict) return { ...WAITING, title: run.waiting ? "waiting" : "running", reason: progressOf(run, state.stage) };
  if (verdict.status === "control")
    return { sign: "○", icon: "circle-large-outline", tone: "muted", title: "control", reason: verdict.reason };
  if (verdict.status === "error") return { ...TROUBLE, title: "not scored", reason: verdict.reason };
  const scored = verdict.status === "scored" ? verdict : undefined;
  return { ...lookOf(verdict.name), title: verdict.label, reason: verdict.verdictReason, scored };
}
