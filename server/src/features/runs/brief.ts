import { unmetExpectations, type Run } from "../../simulation/result";
import type { OpenRunLog } from "./log/write";
import type { EvalResult } from "./trial";
import type { DueTrial } from "./trial-jobs";

// Most output shows neither turns nor met expectations. A result without them is small, so it can come from another thread or from the log.

export function briefOf(result: EvalResult): EvalResult {
  const { run } = result;
  const brief = { ...run, turns: [] };
  if (brief.status !== "control" && brief.twin) brief.twin = { ...brief.twin, turns: [] };
  if (brief.status === "scored") brief.expectations = unmetExpectations(brief);
  return { ...result, run: brief, overlay: undefined };
}

/** A finished result that this very build has worked out from the very same files. Judging it anew would change nothing. */
export function settledResult(log: OpenRunLog, { file, trial }: DueTrial): EvalResult | undefined {
  const [stored, planned] = [log.stored(file, trial), log.plan.get(file)];
  if (stored?.basis === undefined || stored.basis !== planned?.basis) return undefined;
  if (stored.status === "error" || stored.status === "blocked" || stored.twin?.error !== undefined) return undefined;
  // This build wrote the line, so it has the shapes that the schema leaves open for older ones.
  const run = { ...stored, turns: [], twin: stored.twin ? { turns: [] } : null } as unknown as Run;
  return { file, ...trial, origin: "kept", disclosure: planned.disclosure, run, usage: stored.usage ?? undefined };
}
