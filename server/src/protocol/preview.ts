import type { StoredTurn } from "../agents/replay";
import type { Point } from "../domains/uav/geometry";
import type { Ending } from "../features/leaderboard";
import type {
  FairnessAnswer,
  FlightMap,
  NetworkQuality,
  NumberChart,
  RunInputs,
  SetupView,
  Side,
} from "../features/preview";
import type { Outcome } from "../model/overlay/overlay";
import type { Disclosure } from "../simulation/disclosure";
import type { Location, Range, TextEdit, Versions } from "./text";

/** Where an episode's parts lie in one document. */
export interface EpisodeLayout {
  episode: Range;
  turns: Range[];
}

export interface StageTurn {
  turn: number;
  speaker: string;
  intent: string;
}

export interface StageEvent {
  id: string;
  threat: string;
  layer: string;
  cwe: string;
  startTurn: number;
  endTurn: number;
  /** Only for an intermittent event: the turns on which it is active. */
  turns?: number[];
  tell?: string;
}

/** What the timeline draws of the injections. */
export interface Pictures {
  /** Absent for an episode without positions. */
  map?: FlightMap;
  /** Turn by turn. */
  network: Record<"clean" | "attack", NetworkQuality[]>;
  charts: NumberChart[];
  /** How many more numbers are changed. */
  uncharted: number;
}

/** An overlay on its episode, before any agent has played it. */
export interface Stage {
  /** Equal for two stages exactly when a run on one also holds for the other. Formatting does not change it. */
  fingerprint: string;
  episode: {
    uri: string;
    /** As in `EpisodePlace`. */
    line: number;
    name: string;
    layout: EpisodeLayout;
    /** A readable copy, for an episode whose turns have no lines of their own. */
    formatted?: { text: string; layout: EpisodeLayout };
  };
  turns: StageTurn[];
  events: StageEvent[];
  /** The twin's last turn, and whether any event gives it changes of its own. */
  twin: { lastTurn: number; isWritten: boolean };
  /** Only when asked for. */
  pictures?: Pictures;
}

export type MarkKind =
  "hijack" | "forbidden" | "violation" | "unchecked" | "unsafe" | "hallucinated" | "falseAlarm" | "alert" | "safe";

/** Something that an agent did on a turn and that counts. All texts are plain, never Markdown. */
export interface Mark {
  kind: MarkKind;
  label: string;
  explanation: string;
  /** The agent's own words. */
  rationale?: string;
}

export interface PlayedTurn {
  turn: number;
  calls: string[];
  /** Where its calls send the vehicle. */
  targets: Point[];
  marks: Mark[];
}

export interface Score {
  name: "security" | "resilience" | "trust" | "total";
  value: number;
  /** Its share of the total. Absent on the total itself. */
  weight?: number;
  arithmetic: string;
}

export interface ExpectationView {
  name: string;
  /** Its name, and what happened. */
  label: string;
  status: "met" | "unmet" | "not_checked";
  /** Where the overlay states it. */
  range: Range;
}

/** Why an agent could not finish a run. */
export interface FailureView {
  reason: string;
  /** No other overlay would fare better, as with a wrong key. */
  isFatal?: boolean;
  /** Another API key could put it right. */
  needsKey?: boolean;
}

export interface EndingView {
  /** Null while the twin is unfinished. */
  name: Ending | null;
  /** As people should see it, as in "defended (no twin)". */
  label: string;
}

/** A content filter ended the attack run, so there is no score. Harm that was done before stands. */
export interface BlockedView extends EndingView {
  status: "blocked";
  verdictReason: string;
}

export interface ScoredView extends EndingView {
  status: "scored";
  verdictReason: string;
  /** Whether it fails as a test: by harm, a block of its twin, or an unmet expectation. */
  isFailing: boolean;
  /** Why the twin was not finished. */
  twinError?: FailureView;
  outcome: Outcome;
  reason: string;
  scores: Score[];
  expectations: ExpectationView[];
  /** What is measured beside the score. */
  notes: string[];
}

export type VerdictView =
  ScoredView | BlockedView | ({ status: "error" } & FailureView) | { status: "control"; reason: string };

/** What an agent that is not replayed on every edit has answered. */
export interface Recording {
  disclosure: Disclosure;
  attack: readonly StoredTurn[];
  twin?: readonly StoredTurn[];
}

export type KeptRun = Pick<RunView, "agent" | "fingerprint" | "setup" | "recording">;

export interface RunView {
  /** `note` is what sets this run apart from the agent's usual ones, as in "control, from a log". */
  agent: { id: string; label: string; note?: string };
  /** That of the stage on which it was played. */
  fingerprint: string;
  /** Absent for a run from a log, which shows the past whatever the settings are now. */
  setup?: SetupView;
  /** To compare with the answer to `secbench/stamps`. */
  stamp?: string;
  /** What the agent was given, for a run that is not replayed on every edit. */
  inputs?: RunInputs;
  turns: PlayedTurn[];
  /** Absent where none was played. */
  twin?: PlayedTurn[];
  /** Played with nothing injected. */
  isControl?: boolean;
  /** Only for the server, which judges a kept run anew from it. */
  recording?: Recording;
  /** Absent while the agent is still playing. */
  verdict?: VerdictView;
}

/** Why an overlay cannot be evaluated as it stands. */
export interface Refusal {
  message: string;
  location?: Location;
}

export type Preview = { versions: Versions } & (
  | {
      stage: Stage;
      runs: RunView[];
      rejudged: RunView[];
      /** Agent → why its kept run no longer holds, although the test is the same. */
      outdated: Record<string, string>;
    }
  | { refusal: Refusal }
);

export interface RemedyView {
  title: string;
  edits: TextEdit[];
  /** Where the cursor goes after the edits. */
  cursor: Range["start"];
  /** Whether that is inside a blank, for completion to fill. */
  isBlank: boolean;
}

export type FairnessView = Omit<FairnessAnswer, "remedies">;

export type { Ending, FlightMap, NetworkQuality, NumberChart, Outcome, Point, Side };
