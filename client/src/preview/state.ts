import type * as vscode from "vscode";
import type { Refusal, RunView, Stage, StageEvent, Versions } from "../../../server/src/protocol/types";

export interface PreviewState {
  overlay: vscode.Uri;
  /** The agent whose run is drawn in the episode. */
  agent: string;
  /** The last stage that could be built. It outlives a refusal, so that marks fade instead of flickering. */
  stage?: Stage;
  /** Of the documents that `stage` was built from. */
  versions: Versions;
  runs: RunView[];
  refusal?: Refusal;
  /** An edit is waiting for its answer. */
  behind: boolean;
}

export const shownRun = (state: PreviewState): RunView | undefined =>
  state.runs.find((run) => run.agent.id === state.agent);

/** The events that the run on show was exposed to. */
export const shownEvents = (state: PreviewState): StageEvent[] =>
  shownRun(state)?.isControl ? [] : (state.stage?.events ?? []);

export const isStageCurrent = (state: PreviewState): boolean => !state.behind && !state.refusal;

export const isCurrent = (state: PreviewState, run: RunView): boolean =>
  isStageCurrent(state) && run.fingerprint === state.stage?.fingerprint;
