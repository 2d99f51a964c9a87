import { playTest, type TestOptions } from "../../agents/play-test";
import type { StoredAnswer } from "../../agents/replay";
import type { Traits } from "../../agents/transports/transport";
import { runJobs, type JobContext } from "../../base/jobs";
import { sameJson } from "../../json/canonical";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { disclosureOf } from "../../simulation/disclosure";
import { errorOf, type FailedRun, type Run } from "../../simulation/result";
import { withoutAttack } from "../../simulation/scenario";
import { usageOf } from "./log/facts";
import { hasFinishedTwin, trialsOf, type LoggedResult, type Trial } from "./log/records";
import { storedTurnsIn } from "./log/stored-turns";
import type { OpenRunLog, OverlayLog } from "./log/write";
import type { Suite } from "./suite";
import type { EvalOptions, EvalResult } from "./trial";

interface TrialJob {
  file: string;
  trial: Trial;
  loaded: LoadedScenario | { refusal: string };
  log: OverlayLog | undefined;
}

const refusal = (error: string): FailedRun => ({ status: "error", error, fatal: false, turns: [] });

/** An overlay is read when its turn comes, and let go when its trials are done. */
function* jobsOf(workspace: Workspace, suite: Suite, trials: Trial[], runLog?: OpenRunLog): Generator<TrialJob> {
  for (const member of suite.own) {
    const loaded = loadScenario(workspace, member.file);
    const log = runLog?.of(member, loaded);
    for (const trial of trials) yield { file: member.file, trial, loaded, log };
  }
}

const sameReplies = (a: readonly StoredAnswer[], b: readonly StoredAnswer[]) =>
  sameJson(
    a.map(({ reply }) => reply),
    b.map(({ reply }) => reply),
  );

/** The stored answers that need not be asked for again. An agent that costs nothing is always asked, as it may have changed with the product. */
function reusable(stored: LoggedResult | undefined, { needsTrust, resumes }: Traits): TestOptions["stored"] {
  if (!stored || !needsTrust) return {};
  const { attack, twin } = storedTurnsIn(stored);
  return {
    attack: stored.status !== "error" || resumes ? attack : [],
    twin: hasFinishedTwin(stored) || resumes ? twin : [],
  };
}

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

async function runTrial(job: TrialJob, options: EvalOptions, { signal, stop }: JobContext): Promise<EvalResult> {
  const { file, trial, loaded, log } = job;
  const { agent } = options;
  if ("refusal" in loaded) {
    const run = refusal(loaded.refusal);
    log?.record(trial, run, 0);
    return { file, ...trial, origin: "refused", disclosure: disclosureOf({}, options.disclosure), run };
  }

  const scenario = trial.control ? withoutAttack(loaded.scenario) : loaded.scenario;
  const disclosure = disclosureOf(scenario.overlay, options.disclosure);
  const stored = log?.stored(trial);
  const started = performance.now();
  const run = await playTest(scenario, agent, {
    disclosure,
    // --no-twin saves a cost. It does not throw away a twin that is paid for.
    withTwin: options.twin || (stored !== undefined && hasFinishedTwin(stored)),
    repeat: trial.repeat,
    stored: reusable(stored, agent),
    signal,
  });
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
