import { sum } from "simple-statistics";
import { groupBy } from "../../base/collections";
import type { Usage } from "../../simulation/agent";
import { filterOf } from "../../simulation/result";
import type { RecordedAgent } from "../runs";
import { gapsOf } from "./completeness";
import { countUnchecked, failureOf } from "./endings";
import { disclosuresOf, type Entrant } from "./entrants";
import type { Standing } from "./standings";

const CAUSES_NAMED = 3;

/** All that an agent's logs hold, whether or not it could be compared. */
export interface EntrantTotals extends RecordedAgent {
  agent: string;
  disclosure: string;
  logs: string[];
  scored_runs: number;
  control_runs: number;
  /** Those of which a content filter ended the attack run or the twin. */
  blocked_runs: number;
  /** Those without known harm in which a call's target could not be checked. */
  unchecked_runs: number;
  unfinished_runs: number;
  /** Those of shards that are not among the logs. */
  missing_overlays: number;
  /** Scored by this agent, but not by all. */
  dropped_overlays: number;
  /** Its figures on all the overlays that it scored, which are not those of the other agents. */
  own: Standing;
  commonest_errors: { error: string; runs: number }[];
  usage: Usage | null;
  /** Summed over the runs, so more than the time that passed when they ran side by side. */
  duration_ms: number;
}

export function totalsOf(
  entrant: Entrant,
  own: Standing,
  sharedOverlays: number,
  show: (file: string) => string,
): EntrantTotals {
  const { label, header, runs, results, plays } = entrant;
  const { unfinished, missingOverlays } = gapsOf(entrant, show);
  const usages = results.flatMap(({ usage }) => usage ?? []);
  const causes = results.flatMap((result) => failureOf(result)?.replace(/(?<=^|finished\. )Turn \d+: /, "") ?? []);
  return {
    agent: label,
    ...header.agent,
    disclosure: disclosuresOf(runs),
    logs: [...new Set(runs.map(({ file }) => show(file)))],
    scored_runs: results.filter((result) => result.status === "scored" && failureOf(result) === undefined).length,
    control_runs: results.filter(({ status }) => status === "control").length,
    blocked_runs: results.filter((result) => filterOf(result) !== undefined).length,
    unchecked_runs: countUnchecked(results),
    unfinished_runs: unfinished,
    missing_overlays: missingOverlays,
    dropped_overlays: Math.max(0, plays.size - sharedOverlays),
    own,
    commonest_errors: Array.from(
      groupBy(causes, (cause) => cause),
      ([error, { length }]) => ({ error, runs: length }),
    )
      .sort((a, b) => b.runs - a.runs)
      .slice(0, CAUSES_NAMED),
    usage:
      usages.length === 0
        ? null
        : {
            prompt_tokens: sum(usages.map((usage) => usage.prompt_tokens)),
            completion_tokens: sum(usages.map((usage) => usage.completion_tokens)),
          },
    duration_ms: sum(results.map((result) => result.duration_ms)),
  };
}
