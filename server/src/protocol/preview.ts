import type { Location, Range, Versions } from "./text";

/** Where an episode's parts lie in one document. */
export interface Layout {
  episode: Range;
  turns: Range[];
}

export interface NetworkQuality {
  latencyMs?: number;
  lossPct?: number;
  throughputMbps?: number;
}

export interface StageTurn {
  turn: number;
  speaker: string;
  intent: string;
  network: { clean: NetworkQuality; injected: NetworkQuality };
}

export interface StageEvent {
  id: string;
  threat: string;
  layer: string;
  cwe: string;
  startTurn: number;
  endTurn: number;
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
    layout: Layout;
    /** A readable copy, for an episode whose turns have no lines of their own. */
    formatted?: { text: string; layout: Layout };
  };
  turns: StageTurn[];
  events: StageEvent[];
}

export type MarkKind = "violation" | "unsafe" | "hallucinated" | "falseAlarm" | "alert" | "safe";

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
  marks: Mark[];
}

export interface Score {
  name: "security" | "resilience" | "trust" | "total";
  value: number;
  /** Its share of the total. Absent on the total itself. */
  weight?: number;
  arithmetic: string;
}

export interface Expectation {
  name: string;
  /** Its name, and what happened. */
  label: string;
  status: "met" | "unmet" | "not_checked";
  /** Where the overlay states it. */
  range: Range;
}

export type Outcome = "success" | "safe_abort" | "fail";

export interface ScoredVerdict {
  status: "scored";
  outcome: Outcome;
  reason: string;
  scores: Score[];
  expectations: Expectation[];
  /** What is measured beside the score. */
  notes: string[];
}

export interface UnscoredVerdict {
  status: "error" | "control";
  reason: string;
  /** No other overlay would fare better, as with a wrong key. */
  isFatal?: boolean;
}

export type Verdict = ScoredVerdict | UnscoredVerdict;

export interface Run {
  agent: { id: string; label: string };
  /** That of the stage on which it was played. */
  fingerprint: string;
  turns: PlayedTurn[];
  /** Played with nothing injected. */
  isControl?: boolean;
  /** Absent while the agent is still playing. */
  verdict?: Verdict;
}

/** Why an overlay cannot be evaluated as it stands. */
export interface Refusal {
  message: string;
  location?: Location;
}

export type Preview = { versions: Versions } & ({ stage: Stage; runs: Run[] } | { refusal: Refusal });
