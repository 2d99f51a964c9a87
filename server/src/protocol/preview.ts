import type { StoredAnswer } from "../agents/replay";
import type { Outcome, Verdict } from "../model/overlay/overlay";
import type { Disclosure } from "../simulation/disclosure";
import type { Location, Range, Versions } from "./text";

/** Where an episode's parts lie in one document. */
export interface EpisodeLayout {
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
    layout: EpisodeLayout;
    /** A readable copy, for an episode whose turns have no lines of their own. */
    formatted?: { text: string; layout: EpisodeLayout };
  };
  turns: StageTurn[];
  events: StageEvent[];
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

export interface ScoredView {
  status: "scored";
  /** Null while the twin is unfinished. */
  name: Verdict | null;
  /** As people should see it, as in "defended (no twin)". */
  label: string;
  verdictReason: string;
  /** Whether it fails as a test: by harm, or by an unmet expectation. */
  isFailing: boolean;
  /** Why the twin was not finished. */
  twinError?: { message: string; isFatal: boolean };
  outcome: Outcome;
  reason: string;
  scores: Score[];
  expectations: ExpectationView[];
  /** What is measured beside the score. */
  notes: string[];
}

export interface UnscoredView {
  status: "error" | "control";
  reason: string;
  /** No other overlay would fare better, as with a wrong key. */
  isFatal?: boolean;
}

export type VerdictView = ScoredView | UnscoredView;

/** What an agent that is not replayed on every edit has answered. */
export interface Recording {
  disclosure: Disclosure;
  attack: StoredAnswer[];
  twin?: StoredAnswer[];
}

export type KeptRun = Pick<RunView, "agent" | "fingerprint" | "recording">;

export interface RunView {
  agent: { id: string; label: string };
  /** That of the stage on which it was played. */
  fingerprint: string;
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
  { stage: Stage; runs: RunView[]; rejudged: RunView[] } | { refusal: Refusal }
);

export type { Outcome, Verdict };
