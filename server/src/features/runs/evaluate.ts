import { kindOf, watchFailures, type Health } from "../../agents/failure-streak";
import { playTest } from "../../agents/play-test";
import type { StoredAnswer } from "../../agents/replay";
import type { Traits } from "../../agents/transports/transport";
import { runJobs, type JobContext } from "../../base/jobs";
import { sameJson } from "../../json/canonical";
import type { Workspace } from "../../project/workspace";
import type { Supervision } from "../../simulation/agent";
import { disclosureOf } from "../../simulation/disclosure";
import { errorOf, type FailedRun, type Run } from "../../simulation/result";
import { usageOf } from "./log/facts";
import { hasFinishedTwin, type LoggedResult } from "./log/records";
import type { OpenRunLog } from "./log/write";
import type { Suite } from "./suite";
import type { EvalOptions, EvalResult } from "./trial";
import { jobsOf, testFor, type TrialJob } from "./trial-jobs";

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

async function runTrial(
  job: TrialJob,
  options: EvalOptions,
  { signal, stop, onWait }: JobContext & Supervision,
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
  const run = await playTest(scenario, agent, { ...test, signal, onWait });
  const failure = errorOf(run);
  const isStopped = failure !== undefined && !failure.fatal && signal.aborted;
  if (failure?.fatal) stop();

  const relation = relationTo(stored, run, agent);
  const earlier = stored && (agent.resumes || relation === "extended") ? stored.duration_ms : 0;
  // Of an episode that was stopped, only answers that the log lacks are worth a line.
  if (!isStopped || answersIn(run) > (stored ? answersIn(stored.read()) : 0))
    log?.record(trial, run, earlier + performance.now() - started, relation === "kept");
  const origin = relation === "kept" ? "kept" : isStopped ? "stopped" : relation === "extended" ? "extended" : "played";
  return { file, ...trial, origin, disclosure, run, overlay: scenario.overlay, usage: usageOf(run) };
}

/**
 * What a result says of the agent's health. A failure that the log holds already says nothing new: were it counted, a few
 * overlays that always fail would stop every later command at the same place.
 */
function healthOf({ origin, run }: EvalResult, stored: LoggedResult | undefined): Health {
  if (origin !== "played" && origin !== "extended") return undefined;
  const failure = errorOf(run);
  if (!failure) return "worked";
  const before = stored?.status === "error" ? stored.error : stored?.twin?.error;
  return failure.fatal || (before !== undefined && kindOf(before) === kindOf(failure.error)) ? undefined : failure;
}

export interface EvalHooks extends Pick<Supervision, "onWait"> {
  log?: OpenRunLog;
  onFinished?: (result: EvalResult) => void;
}

/** Every trial of a suite, in its order. Each is in the log, and `onFinished` has seen it, as soon as it is done. */
export function evaluate(
  workspace: Workspace,
  suite: Suite,
  options: EvalOptions,
  { log, onFinished, onWait }: EvalHooks = {},
): AsyncGenerator<EvalResult> {
  const { needsTrust } = options.agent;
  const streak = needsTrust ? watchFailures() : undefined;
  return runJobs(
    jobsOf(workspace, suite, options, log),
    async (job, context) => {
      await streak?.enter();
      const result = await runTrial(job, options, { ...context, onWait });
      const stopReason = streak?.leave(healthOf(result, job.log?.stored(job.trial)));
      if (stopReason !== undefined) context.stop();
      onFinished?.(result);
      return stopReason === undefined ? result : { ...result, stopReason };
    },
    needsTrust ? options.concurrency : 1,
  );
}
