import type { RunView, StageEvent, StageTurn } from "../../../server/src/protocol/types";

export interface TimelineRun extends RunView {
  outdated: boolean;
}

/** All that the page shows. The panel sends `null` when there is no preview. */
export interface TimelineModel {
  overlay: string;
  episode: string;
  turns: StageTurn[];
  events: StageEvent[];
  runs: TimelineRun[];
  /** The agent whose run is drawn in the episode. */
  shownAgent: string;
  /** Why the page does not describe the files as they are now. */
  notice?: string;
}

export type TimelineAction =
  | { type: "ready" }
  | { type: "reveal"; turn: number }
  | { type: "observe"; turn: number }
  | { type: "showAgent"; agent: string }
  | { type: "compare" };
