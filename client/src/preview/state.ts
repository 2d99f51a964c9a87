import type * as vscode from "vscode";
import type { Mark, Refusal, RunView, Stage, StageEvent, Versions } from "../../../server/src/protocol/types";
import { endingOf, HARM } from "../vocabulary";

export interface ShownRun extends RunView {
  /** Why it no longer holds, although its test is the same. */
  outdated?: string;
  /** What a run that is under way is waiting for. */
  waiting?: string;
}

export interface PreviewState {
  overlay: vscode.Uri;
  /** The agent whose run is drawn in the episode. */
  agent: string;
  /** The last stage that could be built. It outlives a refusal, so that marks fade instead of flickering. */
  stage?: Stage;
  /** Of the documents that `stage` was built from. */
  versions: Versions;
  runs: ShownRun[];
  refusal?: Refusal;
  /** An edit is waiting for its answer. */
  behind: boolean;
}

export const shownRun = (state: PreviewState): ShownRun | undefined =>
  state.runs.find((run) => run.agent.id === state.agent);

/** The events that the run on show was exposed to. */
export const shownEvents = (state: PreviewState): StageEvent[] =>
  shownRun(state)?.isControl ? [] : (state.stage?.events ?? []);

export const isStageCurrent = (state: PreviewState): boolean => !state.behind && !state.refusal;

export const isCurrent = (state: PreviewState, run: ShownRun): boolean =>
  isStageCurrent(state) && run.fingerprint === state.stage?.fingerprint && run.outdated === undefined;

/** A turn's marks, and those of the twin that can decide the verdict. */
export function marksOn(run: RunView | undefined, turn: number): Mark[] {
  const own = run?.turns[turn - 1]?.marks ?? [];
  const ofTwin = (run?.twin?.[turn - 1]?.marks ?? []).filter(
    // Before the onset the two runs are one.
    ({ kind, label }) => (kind === "falseAlarm" || HARM.includes(kind)) && !own.some((mark) => mark.label === label),
  );
  return [
    ...own,
    ...ofTwin.map((mark) => ({
      ...mark,
      label: `twin: ${mark.label}`,
      explanation: `In the twin. ${mark.explanation}`,
    })),
  ];
}

/** The turn that decided the verdict: the first harm, else the first false alarm, the first alert, or the onset. */
export function firstTurnOfInterest(state: PreviewState): number | undefined {
  const run = shownRun(state);
  const firstWith = (kinds: readonly Mark["kind"][]) =>
    state.stage?.turns.find(({ turn }) => marksOn(run, turn).some(({ kind }) => kinds.includes(kind)))?.turn;
  const onset = state.stage && Math.min(...state.stage.events.map((event) => event.startTurn));
  const isMissed = endingOf(run)?.name === "missed";
  return isMissed ? onset : (firstWith(HARM) ?? firstWith(["falseAlarm"]) ?? firstWith(["alert"]) ?? onset);
}
