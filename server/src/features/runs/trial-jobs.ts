import type { TestOptions } from "../../agents/play-test";
import type { Traits } from "../../agents/transports/transport";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { disclosureOf } from "../../simulation/disclosure";
import { withoutAttack, type Scenario } from "../../simulation/scenario";
import { hasFinishedTwin, trialsOf, type LoggedResult, type Trial } from "./log/records";
import { storedTurnsIn } from "./log/stored-turns";
import type { OpenRunLog, OverlayLog } from "./log/write";
import type { Suite } from "./suite";
import type { EvalOptions } from "./trial";

export interface TrialJob {
  file: string;
  trial: Trial;
  loaded: LoadedScenario | { refusal: string };
  log: OverlayLog | undefined;
}

/** An overlay is read when its turn comes, and let go when its trials are done. */
export function* jobsOf(
  workspace: Workspace,
  suite: Suite,
  options: EvalOptions,
  runLog?: OpenRunLog,
): Generator<TrialJob> {
  const trials = trialsOf(options);
  for (const member of suite.own) {
    const loaded = loadScenario(workspace, member.file);
    const log = runLog?.of(member, loaded);
    for (const trial of trials) yield { file: member.file, trial, loaded, log };
  }
}

/** The stored answers that need not be asked for again. An agent that costs nothing is always asked, as it may have changed with the product. */
function reusable(stored: LoggedResult | undefined, { needsTrust, resumes }: Traits): TestOptions["stored"] {
  if (!stored || !needsTrust) return {};
  const { attack, twin } = storedTurnsIn(stored);
  return {
    attack: stored.status !== "error" || resumes ? attack : [],
    twin: hasFinishedTwin(stored) || resumes ? twin : [],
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
