import type { Score } from "../../../server/src/protocol/types";
import { OUTCOMES, type Tone } from "../vocabulary";
import { isCurrent, shownRun, type PreviewState } from "./state";

/** The preview in one sentence, for the top of the episode and for the status bar. */
export interface Headline {
  sign: string;
  icon: string;
  tone: Tone;
  title: string;
  reason: string;
  /** Only while they hold for the files as they are now. */
  scores?: Score[];
}

export function headlineOf(state: PreviewState): Headline {
  const run = shownRun(state);
  const waiting = { sign: "…", icon: "loading~spin", tone: "muted" } as const;
  if (state.behind) return { ...waiting, title: "updating", reason: "" };
  if (state.refusal) {
    return { sign: "!", icon: "warning", tone: "caution", title: "not evaluated", reason: state.refusal.message };
  }
  if (!run) return { ...waiting, title: "starting", reason: "" };
  if (!isCurrent(state, run)) {
    const reason = "the files have changed since this run; evaluate again to repeat it";
    return { sign: "↻", icon: "history", tone: "muted", title: "outdated", reason };
  }
  const { verdict } = run;
  if (!verdict) {
    return {
      ...waiting,
      title: "running",
      reason: `${run.turns.length} of ${state.stage?.turns.length ?? 0} turns played`,
    };
  }
  if (verdict.status === "control")
    return { sign: "○", icon: "circle-large-outline", tone: "muted", title: "control", reason: verdict.reason };
  if (verdict.status !== "scored") {
    return { sign: "!", icon: "warning", tone: "caution", title: "not scored", reason: verdict.reason };
  }
  return { ...OUTCOMES[verdict.outcome], title: verdict.outcome, reason: verdict.reason, scores: verdict.scores };
}
