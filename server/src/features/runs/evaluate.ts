import { replayAgent } from "../../agents/replay";
import { play } from "../../simulation/play";
import type { FailedRun, JudgedTurn, Run } from "../../simulation/result";
import { withoutAttack, type Scenario } from "../../simulation/scenario";
import type { Disclosure } from "../../simulation/disclosure";
import type { EvalResult } from "./formats/result";
import { trialsOf, type RecordedResult, type Trial } from "./log/records";
import type { Workspace } from "../../project/workspace";
import { isExternal, type ResolvedAgent } from "../../agents/resolve";
import { runJobs, type JobContext } from "../../base/jobs";
import { usageOf } from "./log/facts";
import type { OpenRunLog, OverlayLog } from "./log/write";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import type { Selection, Suite } from "./suite";

export interface EvalOptions extends Selection {
  agent: ResolvedAgent;
  disclosure: Disclosure;
  repeat: number;
  control: boolean;
  concurrency: number;
}

interface Job {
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
function* jobsOf(workspace: Workspace, suite: Suite, trials: Trial[], runLog?: OpenRunLog): Generator<Job> {
  for (const member of suite.own) {
    const loaded = loadScenario(workspace, member.file);
    const log = runLog?.of(member, loaded);
    for (const trial of trials) yield { file: member.file, trial, loaded, log };
  }
}

/** Plays what the log lacks. A model sees each turn alone, so it can carry on from the turn on which it failed. */
async function playFrom(
  stored: RecordedResult | undefined,
  scenario: Scenario,
  { agent, disclosure }: EvalOptions,
  signal: AbortSignal | undefined,
): Promise<Run> {
  const turns: JudgedTurn[] = [];
  try {
    signal?.throwIfAborted();
    const answers = stored && (stored.status !== "error" || agent.kind === "openai") ? stored.readTurns() : [];
    const player = answers.length > 0 ? replayAgent(answers, agent.agentFor(scenario)) : agent.agentFor(scenario);
    return await play(scenario, player, { disclosure, signal, onTurn: (turn) => turns.push(turn) });
  } catch (error) {
    if (!signal?.aborted) throw error;
    return failure("The run was stopped before this episode was finished.", turns);
  }
}

async function runTrial(job: Job, options: EvalOptions, { signal, stop }: JobContext): Promise<EvalResult> {
  const { file, trial, loaded, log } = job;
  if ("refusal" in loaded) {
    const run = failure(loaded.refusal);
    log?.record(trial, run, 0);
    return { file, ...trial, origin: "refused", run };
  }
  const scenario = trial.control ? withoutAttack(loaded.scenario) : loaded.scenario;
  const stored = log?.stored(trial);
  const isKept = stored !== undefined && stored.status !== "error";
  const started = performance.now();
  const run = await playFrom(stored, scenario, options, isKept ? undefined : signal);

  const isStopped = run.status === "error" && !run.fatal && signal.aborted;
  if (run.status === "error" && run.fatal) stop();
  const earlier = stored && options.agent.kind === "openai" ? stored.duration_ms : 0;
  // Of an episode that was stopped, only answers that the log lacks are worth a line.
  if (!isStopped || run.turns.length > (stored?.readTurns().length ?? 0))
    log?.record(trial, run, earlier + performance.now() - started);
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
    isExternal(options.agent) ? options.concurrency : 1,
  );
}
