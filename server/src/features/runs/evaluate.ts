import { replayAgent, type StoredAnswer } from "../../agents/replay";
import { runJobs, type JobContext } from "../../base/jobs";
import { sameJson } from "../../json/canonical";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { play } from "../../simulation/play";
import type { FailedRun, JudgedTurn, Run } from "../../simulation/result";
import { withoutAttack, type Scenario } from "../../simulation/scenario";
import { usageOf } from "./log/facts";
import { trialsOf, type LoggedResult, type Trial } from "./log/records";
import type { OpenRunLog, OverlayLog } from "./log/write";
import type { Suite } from "./suite";
import type { EvalOptions, EvalResult } from "./trial";

interface TrialJob {
  file: string;
  trial: Trial;
  loaded: LoadedScenario | { refusal: string };
  log: OverlayLog | undefined;
}

const failure = (error: string, turns: JudgedTurn[] = []): FailedRun => ({
  status: "error",
  error,
  fatal: false,
  turns,
});

/** An overlay is read when its turn comes, and let go when its trials are done. */
function* jobsOf(workspace: Workspace, suite: Suite, trials: Trial[], runLog?: OpenRunLog): Generator<TrialJob> {
  for (const member of suite.own) {
    const loaded = loadScenario(workspace, member.file);
    const log = runLog?.of(member, loaded);
    for (const trial of trials) yield { file: member.file, trial, loaded, log };
  }
}

/** Plays what the log lacks. An agent that costs nothing is always asked, as it may have changed with the product. */
async function playFrom(
  stored: LoggedResult | undefined,
  scenario: Scenario,
  { agent, disclosure }: EvalOptions,
  signal: AbortSignal | undefined,
): Promise<Run> {
  const turns: JudgedTurn[] = [];
  try {
    signal?.throwIfAborted();
    const answers =
      stored && agent.needsTrust && (stored.status !== "error" || agent.resumes) ? stored.readTurns() : [];
    const player = answers.length > 0 ? replayAgent(answers, agent.agentFor(scenario)) : agent.agentFor(scenario);
    return await play(scenario, player, { disclosure, signal, onTurn: (turn) => turns.push(turn) });
  } catch (error) {
    if (!signal?.aborted) throw error;
    return failure("The run was stopped before this episode was finished.", turns);
  }
}

const sameReplies = (a: readonly StoredAnswer[], b: readonly StoredAnswer[]) =>
  sameJson(
    a.map(({ reply }) => reply),
    b.map(({ reply }) => reply),
  );

async function runTrial(job: TrialJob, options: EvalOptions, { signal, stop }: JobContext): Promise<EvalResult> {
  const { file, trial, loaded, log } = job;
  if ("refusal" in loaded) {
    const run = failure(loaded.refusal);
    log?.record(trial, run, 0);
    return { file, ...trial, origin: "refused", run };
  }
  const scenario = trial.control ? withoutAttack(loaded.scenario) : loaded.scenario;
  const stored = log?.stored(trial);
  const isFinished = stored !== undefined && stored.status !== "error";
  const started = performance.now();
  const run = await playFrom(stored, scenario, options, isFinished ? undefined : signal);
  const isKept = isFinished && (options.agent.needsTrust || sameReplies(stored.readTurns(), run.turns));

  const isStopped = run.status === "error" && !run.fatal && signal.aborted;
  if (run.status === "error" && run.fatal) stop();
  const earlier = stored && options.agent.resumes ? stored.duration_ms : 0;
  // Of an episode that was stopped, only answers that the log lacks are worth a line.
  if (!isStopped || run.turns.length > (stored?.readTurns().length ?? 0))
    log?.record(trial, run, earlier + performance.now() - started, isKept);
  const origin = isKept ? "kept" : isStopped ? "stopped" : "played";
  return { file, ...trial, origin, run, overlay: scenario.overlay, usage: usageOf(run) };
}

/** Every trial of a suite, in its order. Each is in the log, and `onFinished` has seen it, as soon as it is done. */
export function evaluate(
  workspace: Workspace,
  suite: Suite,
  options: EvalOptions,
  { log, onFinished }: { log?: OpenRunLog; onFinished?: (result: EvalResult) => void } = {},
): AsyncGenerator<EvalResult> {
  return runJobs(
    jobsOf(workspace, suite, trialsOf(options), log),
    async (job, context) => {
      const result = await runTrial(job, options, context);
      onFinished?.(result);
      return result;
    },
    options.agent.needsTrust ? options.concurrency : 1,
  );
}
