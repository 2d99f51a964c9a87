import type {
  Pictures,
  PlayedTurn,
  RunView,
  ScoredView,
  StageEvent,
  StageTurn,
} from "../../../server/src/protocol/types";
import type { Look } from "../vocabulary";

export interface TimelineRun extends Pick<RunView, "turns" | "isControl"> {
  id: string;
  name: string;
  /** Absent where none was played. */
  twin?: PlayedTurn[];
  headline: Look & { title: string; reason: string; scored?: ScoredView };
  hasEnded: boolean;
  outdated: boolean;
}

/** All that the page shows. The panel sends `null` when there is no preview. */
export interface TimelineModel {
  overlay: { uri: string; name: string };
  episode: string;
  turns: StageTurn[];
  /** The twin's last turn. */
  twinTurns: number;
  events: StageEvent[];
  pictures?: Pictures;
  runs: TimelineRun[];
  /** The agent whose run is drawn in the episode. */
  shownAgent: string;
  /** The turn that is selected until the user selects another. */
  firstTurn: number;
  /** Why the page does not describe the files as they are now. */
  notice?: string;
}

/** What the parts of the page share. */
export interface TimelineProps {
  model: TimelineModel;
  selected: number;
  onSelect: (turn: number) => void;
}

export type TimelineAction =
  | { type: "ready" }
  | { type: "reveal"; turn: number }
  | { type: "observe"; turn: number }
  | { type: "showAgent"; agent: string }
  | { type: "removeAgent"; agent: string }
  | { type: "compare" };
