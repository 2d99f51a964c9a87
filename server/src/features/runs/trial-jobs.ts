import type { TestOptions } from "../../agents/play-test";
import type { Traits } from "../../agents/transports/transport";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { disclosureOf } from "../../simulation/disclosure";
import { withoutAttack, type Scenario } from "../../simulation/scenario";
import type { OverlayLog, Recorder } from "./log/recorder";
import { hasFinishedTwin, trialsOf, type LoggedResult, type Trial } from "./log/records";
import { storedTurnsIn, throughFirstHarm } from "./log/stored-turns";
import type { OpenRunLog } from "./log/write";
import type { Suite, SuiteMember } from "./suite";
import type { EvalOptions } from "./trial";

/** A trial that is due. It is plain data. */
export interface DueTrial extends SuiteMember {
  trial: Trial;
  /** Its overlay's, in the log's plan. */
  copy: number;
}

export function* dueTrials(suite: Suite, options: EvalOptions, log?: OpenRunLog): Generator<DueTrial> {
  const trials = trialsOf(options);
  for (const { file, name } of suite.own)
    for (const trial of trials) yield { file, name, trial, copy: log?.plan.get(file)?.copy ?? 0 };
}

export interface TrialJob {
  file: string;
  trial: Trial;
  loaded: LoadedScenario | { refusal: string };
  log: OverlayLog | undefined;
}

/** An overlay is read when its turn comes, and let go when its trials are done. */
export function createJobLoader(workspace: Workspace, recorder?: Recorder): (due: DueTrial) => TrialJob {
  let last: TrialJob | undefined;
  return ({ file, name, trial, copy }) => {
    if (last?.file === file) return { ...last, trial };
    const loaded = loadScenario(workspace, file);
    return (last = { file, trial, loaded, log: recorder?.(name, copy, loaded) });
  };
}

/** The stored answers that need not be asked for again. An agent that costs nothing is always asked, as it may have changed with the product. */
function reusable(stored: LoggedResult | undefined, { needsTrust, resumes }: Traits): TestOptions["stored"] {
  if (!stored || !needsTrust) return {};
  const { attack, twin } = storedTurnsIn(stored);
  if (resumes) return { attack, twin };
  // A program starts a failed run anew, but failing must not undo its harm.
  return {
    attack: stored.status !== "error" ? attack : stored.control ? [] : throughFirstHarm(stored.read().turns),
    twin: hasFinishedTwin(stored) ? twin : stored.twin && throughFirstHarm(stored.read().twin?.turns ?? []),
  };
}

/** What a trial plays, and how. */
export function testFor(
  { scenario }: LoadedScenario,
  trial: Trial,
  stored: LoggedResult | undefined,
  options: EvalOptions,
): TestOptions & { scenario: Scenario } {
  return {
    scenario: trial.control ? withoutAttack(scenario) : scenario,
    disclosure: disclosureOf(scenario.overlay, options.disclosure),
    // --no-twin saves a cost. It does not throw away a twin that is paid for.
    withTwin: options.twin || (stored !== undefined && hasFinishedTwin(stored)),
    repeat: trial.repeat,
    stored: reusable(stored, options.agent),
  };
}
