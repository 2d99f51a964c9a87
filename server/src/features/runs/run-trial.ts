import { playTest } from "../../agents/play-test";
import type { StoredAnswer } from "../../agents/replay";
import type { Traits } from "../../agents/transports/transport";
import type { JobContext } from "../../base/jobs";
import { sameJson } from "../../json/canonical";
import type { Supervision } from "../../simulation/agent";
import { disclosureOf } from "../../simulation/disclosure";
import { errorOf, type FailedRun, type Run } from "../../simulation/result";
import { usageOf } from "./log/facts";
import { hasFinishedTwin, type LoggedResult } from "./log/records";
import type { EvalOptions, EvalResult } from "./trial";
import { testFor, type TrialJob } from "./trial-jobs";

const refusal = (error: string): FailedRun => ({ status: "error", error, fatal: false, turns: [] });

const sameReplies = (a: readonly StoredAnswer[], b: readonly StoredAnswer[]) =>
  sameJson(
    a.map(({ reply }) => reply),
    b.map(({ reply }) => reply),
  );

const answersIn = (run: { turns: readonly unknown[]; twin?: { turns: readonly unknown[] } | null }) =>
  run.turns.length + (run.twin?.turns.length ?? 0);

/** `extended`: the stored attack run stands, and has got its twin. */
function relationTo(stored: LoggedResult | undefined, run: Run, agent: Traits): "kept" | "extended" | "new" {
  if (!stored || stored.status === "error" || run.status === "error") return "new";
  const twin = run.status === "scored" ? run.twin : null;
  if (!agent.needsTrust) {
    const before = stored.read();
    const isSame =
      sameReplies(before.turns, run.turns) && (!before.twin || !twin || sameReplies(before.twin.turns, twin.turns));
    return isSame ? "kept" : "new";
  }
  return !twin || hasFinishedTwin(stored) ? "kept" : "extended";
}

/** Plays what the log lacks of a trial, and records it. */
export async function runTrial(
  job: TrialJob,
  options: EvalOptions,
  { signal, stop, onWait }: Partial<JobContext> & Supervision = {},
): Promise<EvalResult> {
  const { file, trial, loaded, log } = job;
  const { agent } = options;
  if ("refusal" in loaded) {
    const run = refusal(loaded.refusal);
    log?.record(trial, run, 0);
    return { file, ...trial, origin: "refused", disclosure: disclosureOf({}, options.disclosure), run };
  }

  const stored = log?.stored(trial);
  const { scenario, ...test } = testFor(loaded, trial, stored, options);
  const { disclosure } = test;
  const started = performance.now();
  const run = await playTest(scenario, agent, { signal, onWait, ...test });
  const failure = errorOf(run);
  const isStopped = failure !== undefined && !failure.fatal && signal?.aborted === true;
  if (failure?.fatal) stop?.();

  const relation = relationTo(stored, run, agent);
  const earlier = stored && (agent.resumes || relation === "extended") ? stored.duration_ms : 0;
  // Of an episode that was stopped, only answers that the log lacks are worth a line.
  if (!isStopped || answersIn(run) > (stored ? answersIn(stored.read()) : 0))
    log?.record(trial, run, earlier + performance.now() - started, relation === "kept");
  const origin = relation === "kept" ? "kept" : isStopped ? "stopped" : relation === "extended" ? "extended" : "played";
  return { file, ...trial, origin, disclosure, run, overlay: scenario.overlay, usage: usageOf(run) };
}
