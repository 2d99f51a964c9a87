import type { Layer } from "../../../model/catalog/taxonomy";
import type { Exchange, Usage } from "../../../simulation/agent";
import type { ControlRun, JudgedTurn, ScoredRun } from "../../../simulation/result";
import type { JsonObject } from "../../../json/value";
import type { Disclosure } from "../../../simulation/disclosure";
import type { Difficulty, Weights } from "../../../model/overlay/overlay";

// These shapes are the lines of a run log, which users keep: a change that an old reader would misread needs a new version.

export const RUN_FORMAT = "secbench-run";
export const RUN_VERSION = 1;
export const MOST_REPEATS = 1000;

export interface RecordedAgent {
  name: string;
  kind: "builtin" | "script" | "openai" | "command";
  /** All that can change its answers, and never a key. */
  settings: JsonObject;
}

export interface PlannedOverlay {
  /** Stands for the overlay's content and every other input that its results depend on. */
  id: string;
  /** Its path in its repository. */
  name: string;
  /** Its path from the log's folder. */
  path: string;
}

/** What one command set out to do. A later header for the same agent, disclosure and shard replaces it. */
export interface RunHeader {
  format: typeof RUN_FORMAT;
  version: typeof RUN_VERSION;
  /** The version of SecBench Studio. */
  studio: string;
  started_at: string;
  agent: RecordedAgent;
  disclosure: Disclosure;
  /** A hash of `agent` and `disclosure`. Results with different ones are never pooled. */
  setup: string;
  repeat: number;
  control: boolean;
  sample: { size: number; seed: number } | null;
  /** `index` counts from 1. */
  shard: { index: number; count: number } | null;
  /** The overlays of all shards together. Shards of one run have the same `hash`. */
  suite: { overlays: number; hash: string };
  /** This shard's overlays. */
  plan: PlannedOverlay[];
}

/** SHA-256 of canonical JSON, so layout and comments do not count. */
export interface InputHashes {
  /** The overlay's identity wherever it is stored, together with `episode`. */
  overlay: string;
  episode: string;
  taxonomy: string;
  tool_classes: string;
  /** Null for an agent that gets no prompt. */
  prompt: string | null;
}

export interface RecordedEvent {
  id: string;
  layer: Layer;
  threat: string;
  /** The primary first. */
  cwes: string[];
  start_turn: number;
  end_turn: number;
}

/** What a report needs to know of an overlay. */
export interface OverlayFacts {
  hashes: InputHashes;
  episode: string;
  domain: string;
  layer: Layer;
  threat: string;
  difficulty: Difficulty;
  /** The primary weakness of each event, once. */
  cwes: string[];
  weights: Weights;
  attack: RecordedEvent[];
}

/** Observations are most of a run's size, and follow from the inputs and the replies, so they are not stored. */
export type RecordedTurn = Omit<JudgedTurn, "observation">;

/** One play of one overlay. A control run is played once for each repeat too. */
export interface Trial {
  /** Counts from 1. */
  repeat: number;
  control: boolean;
}

export type Verdict =
  | (Omit<ScoredRun, "turns"> & { facts: OverlayFacts })
  | (Omit<ControlRun, "turns"> & { facts: OverlayFacts })
  /** `facts` is null for an overlay that was refused. `failed_turn` is what the agent sent on the turn that failed. */
  | { status: "error"; error: string; failed_turn?: Exchange; facts: OverlayFacts | null };

export type ResultSummary = Trial &
  Verdict & {
    /** The `setup` of its header and the `id` of its overlay in the plan. */
    setup: string;
    id: string;
    /** The overlay's `name` in the plan. */
    overlay: string;
    finished_at: string;
    duration_ms: number;
    /** Over all turns and attempts. Null if the agent reported none. */
    usage: Usage | null;
  };

/** A line of the log for each finished episode. A later one for the same trial replaces it. */
export type ResultRecord = ResultSummary & { turns: RecordedTurn[] };

/** A result as it is read back. Its turns stay on disk until they are asked for. */
export type RecordedResult = ResultSummary & { readTurns: () => RecordedTurn[] };

/** A run as it stands: only results that its latest header asks for, one for each trial, in the plan's order. */
export interface RecordedRun {
  /** The log that holds it. */
  file: string;
  header: RunHeader;
  results: RecordedResult[];
  /** Trials of the plan with no result yet. Above 0, the run was stopped or is still going. */
  unfinished: number;
}

/** The trials of each overlay, in the order in which they are played. */
export const trialsOf = ({ repeat, control }: Pick<RunHeader, "repeat" | "control">): Trial[] =>
  Array.from({ length: repeat }, (_, index) =>
    (control ? [false, true] : [false]).map((isControl) => ({ repeat: index + 1, control: isControl })),
  ).flat();

export const trialKey = (setup: string, id: string, { repeat, control }: Trial): string =>
  `${setup} ${id} ${repeat} ${control}`;

/** Headers with the same key are stages of one run. */
export const runKey = ({ agent, disclosure, shard }: RunHeader): string =>
  JSON.stringify([agent.name, disclosure, shard?.index, shard?.count]);
