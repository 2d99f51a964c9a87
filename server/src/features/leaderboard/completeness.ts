import { groupBy } from "../../base/collections";
import { count, joinWords } from "../../base/wording";
import { resultKey, type Evaluation } from "../runs";
import type { Entrant } from "./entrants";

const MOST_SHARDS_NAMED = 12;

export interface Gaps {
  /** Planned runs without a result in any log. */
  unfinished: number;
  /** Overlays that belong to the suite, and to none of the shards at hand. */
  missingOverlays: number;
  warnings: string[];
}

const shardName = ({ header: { shard } }: Evaluation) => (shard ? `shard ${shard.index}/${shard.count}` : "the run");

/** Of the shards of one suite, those that are not there, as in "2/4". */
function missingShards(runs: readonly Evaluation[]): string[] {
  const size = Math.max(...runs.map(({ header }) => header.shard?.count ?? 1));
  const present = new Set(runs.map(({ header: { shard } }) => shard?.count === size && shard.index));
  const missing: string[] = [];
  for (let index = 1; index <= size && missing.length <= MOST_SHARDS_NAMED; index++) {
    if (!present.has(index)) missing.push(missing.length < MOST_SHARDS_NAMED ? `${index}/${size}` : "more");
  }
  return missing;
}

/** What an entrant's logs set out to do and do not hold. */
export function gapsOf({ label, runs, results }: Entrant, show: (file: string) => string): Gaps {
  const gaps: Gaps = { unfinished: 0, missingOverlays: 0, warnings: [] };
  const suites = groupBy(runs, ({ header }) => header.suite.hash);
  for (const shards of suites.values()) {
    const { overlays } = shards[0].header.suite;
    const missing = overlays - new Set(shards.flatMap(({ header }) => header.plan.map(({ name }) => name))).size;
    const absent = shards.every(({ header }) => header.shard) ? missingShards(shards) : [];
    if (missing <= 0 || absent.length === 0) continue;
    gaps.missingOverlays += missing;
    const cause = suites.size > 1 ? " Its other logs were made from other overlays." : "";
    const subject = absent.length === 1 ? `shard ${joinWords(absent)} is` : `shards ${joinWords(absent)} are`;
    gaps.warnings.push(`${label}: ${subject} missing, with ${missing} of ${count(overlays, "overlay")}.${cause}`);
  }

  for (const { file, outdated } of runs) {
    if (outdated > 0)
      gaps.warnings.push(
        `${label}: ${show(file)} has ${count(outdated, "more overlay")}, played only before the agent's settings changed. Evaluate them again.`,
      );
  }

  const stopped = runs.filter(({ unfinished }) => unfinished > 0);
  const seen = new Set(stopped.length > 0 ? results.map(resultKey) : []);
  for (const run of stopped) {
    const open = run.missing.filter((key) => !seen.has(key));
    if (open.length === 0) continue;
    for (const key of open) seen.add(key);
    gaps.unfinished += open.length;
    gaps.warnings.push(
      `${label}: ${shardName(run)} in ${show(run.file)} is unfinished, with no result for ${open.length} of ${count(run.results.length + run.unfinished, "run")}. The same eval command resumes it.`,
    );
  }
  return gaps;
}
