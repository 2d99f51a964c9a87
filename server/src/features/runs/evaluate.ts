import { kindOf, watchFailures, type Health } from "../../agents/failure-streak";
import { runJobs, type JobContext } from "../../base/jobs";
import type { Workspace } from "../../project/workspace";
import type { Supervision } from "../../simulation/agent";
import { errorOf } from "../../simulation/result";
import { settledResult } from "./brief";
import type { LoggedResult } from "./log/records";
import type { OpenRunLog } from "./log/write";
import { playOnThreads } from "./play-on-threads";
import { runTrial } from "./run-trial";
import type { Suite } from "./suite";
import type { EvalOptions, EvalResult } from "./trial";
import { createJobLoader, dueTrials, type DueTrial } from "./trial-jobs";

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
  /** Whether the results must have their turns and their overlay. Without them, many come sooner. */
  needsTurns: boolean;
  onFinished?: (result: EvalResult) => void;
}

/** Every trial of a suite, in its order. Each is in the log, and `onFinished` has seen it, as soon as it is done. */
export async function* evaluate(
  workspace: Workspace,
  suite: Suite,
  options: EvalOptions,
  { log, needsTurns, onFinished, onWait }: EvalHooks,
): AsyncGenerator<EvalResult> {
  const { needsTrust, kind } = options.agent;
  const streak = needsTrust ? watchFailures() : undefined;
  const load = createJobLoader(workspace, log?.recorder);

  async function playHere(due: DueTrial, { signal, stop }: JobContext): Promise<EvalResult> {
    const job = load(due);
    await streak?.enter();
    const result = await runTrial(job, options, { signal, stop, onWait });
    const stopReason = streak?.leave(healthOf(result, job.log?.stored(job.trial)));
    if (stopReason === undefined) return result;
    stop();
    return { ...result, stopReason };
  }

  const isForThreads = ({ file, trial }: DueTrial) => kind === "builtin" && !needsTurns && !log?.stored(file, trial);
  const forThreads: DueTrial[] = [];
  for (const due of dueTrials(suite, options, log)) if (isForThreads(due)) forThreads.push(due);
  const fromThreads = playOnThreads(workspace, forThreads, options, log);

  async function resultOf(due: DueTrial, context: JobContext): Promise<EvalResult> {
    const result = isForThreads(due)
      ? ((await fromThreads.next()).value as EvalResult)
      : ((log && !needsTurns ? settledResult(log, due) : undefined) ?? (await playHere(due, context)));
    onFinished?.(result);
    return result;
  }

  try {
    yield* runJobs(dueTrials(suite, options, log), resultOf, needsTrust ? options.concurrency : 1);
  } finally {
    await fromThreads.return();
  }
}
