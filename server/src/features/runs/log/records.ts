import { canonicalHash } from "../../../json/canonical";
import type { Disclosure } from "../../../simulation/disclosure";
import type {
  Assessment,
  OverlayFacts,
  PlannedOverlay,
  RecordedAgent,
  RecordedEvent,
  RecordedTurn,
  RecordedTwin,
  ReferenceResult,
  ResultRecord,
  RunHeader,
  ScoredRecord,
  TrialRecord,
} from "./schema.generated";

export type {
  Assessment,
  OverlayFacts,
  PlannedOverlay,
  RecordedAgent,
  RecordedEvent,
  RecordedTurn,
  ReferenceResult,
  ResultRecord,
  RunHeader,
  ScoredRecord,
};

export const RUN_FORMAT = "secbench-run";
/** Users keep their logs: a change that an older reader would misread needs a new version, and a migration. */
export const RUN_VERSION = 2;
export const MOST_REPEATS = 1000;

/** One play of one overlay. A control run is played once for each repeat too. */
export type Trial = Pick<TrialRecord, "repeat" | "control">;

type TwinSummary = Pick<RecordedTwin, "error" | "filter">;

export const summaryOfTwin = (twin: RecordedTwin | null | undefined): TwinSummary | undefined =>
  twin ? { error: twin.error, filter: twin.filter } : undefined;

/** A result as it is read back. Its turns stay on disk until they are asked for. */
export type LoggedResult = TrialRecord &
  Assessment & {
    /** Absent where none was played. */
    twin?: TwinSummary;
    read: () => Pick<ResultRecord, "turns" | "twin">;
    /** Its line is of an older version, and was brought up to date in memory alone. */
    isMigrated?: boolean;
  };

/** A twin that was blocked is as finished as it will get. */
export const hasFinishedTwin = ({ twin }: LoggedResult): boolean =>
  twin !== undefined && (twin.error === undefined || twin.filter !== undefined);

/** What a log holds of one agent, disclosure and shard: a result for each trial, in the plan's order. */
export interface Evaluation {
  /** The log that holds it. */
  file: string;
  /** The latest, with the overlays of all in its plan. */
  header: RunHeader;
  results: LoggedResult[];
  /** The keys of the trials that were planned and have no result. With any, it was stopped or is still going. */
  missing: string[];
  unfinished: number;
  /** Overlays that an earlier command played with other settings of the agent, and no later one. */
  outdated: number;
}

/** The trials of each overlay, in the order in which they are played. */
export const trialsOf = ({ repeat, control }: Pick<RunHeader, "repeat" | "control">): Trial[] =>
  Array.from({ length: repeat }, (_, index) =>
    (control ? [false, true] : [false]).map((isControl) => ({ repeat: index + 1, control: isControl })),
  ).flat();

export const trialKey = (setup: string, id: string, { repeat, control }: Trial): string =>
  `${setup} ${id} ${repeat} ${control}`;

/** Headers with the same key are stages of one evaluation. */
export const evaluationKey = ({ agent, disclosure, shard }: RunHeader): string =>
  JSON.stringify([agent.name, disclosure, shard?.index, shard?.count]);

/** 96 bits: no two of a suite collide, and the plan stays small. */
export const shortHash = (value: unknown): string => canonicalHash(value).slice(0, 24);

export const setupOf = (agent: RecordedAgent, disclosure: Disclosure): string => shortHash([agent, disclosure]);

/** By content, so that moving a file or the log costs nothing. `copy` tells files that hold the same test apart. */
export const plannedId = (content: OverlayFacts["hashes"] | string, copy: number): string => shortHash([content, copy]);

/** Gives the overlays of a plan their ids, one after the other, and numbers the copies of each test from 0. */
export function createNumbering(): (content: OverlayFacts["hashes"] | string) => { id: string; copy: number } {
  const seen = new Map<string, number>();
  return (content) => {
    const first = plannedId(content, 0);
    const copy = seen.get(first) ?? 0;
    seen.set(first, copy + 1);
    return { id: copy === 0 ? first : plannedId(content, copy), copy };
  };
}
