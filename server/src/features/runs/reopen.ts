import { replayTest } from "../../agents/play-test";
import { joinWords } from "../../base/wording";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { assess } from "../../simulation/assess";
import { disclosureOf, type Disclosure } from "../../simulation/disclosure";
import { changedParts, identityOf } from "../../simulation/identity";
import type { Run } from "../../simulation/result";
import { withoutAttack } from "../../simulation/scenario";
import { findRecordedOverlay } from "./log/find-overlay";
import { hasFinishedTwin, type Evaluation, type LoggedResult } from "./log/records";
import { storedTurnsIn } from "./log/stored-turns";

/** A recorded result with its observations, from the stored replies. No agent is asked. */
export async function reopenResult(
  workspace: Workspace,
  recorded: Evaluation,
  result: LoggedResult,
): Promise<{ loaded: LoadedScenario; disclosure: Disclosure; run: Run } | { refusal: string }> {
  const { facts, overlay: name } = result;
  if (!facts) return { refusal: `${name} was refused, so nothing was played.` };
  const planned = recorded.header.plan.find(({ id }) => id === result.id);
  const file = findRecordedOverlay(workspace, recorded.file, planned ?? { name, path: name });
  if (!file) return { refusal: `${name} is no longer where it was when this run was recorded.` };
  const loaded = loadScenario(workspace, file);
  if ("refusal" in loaded) return loaded;

  // A newer prompt does not change what the stored replies amount to.
  const changed = changedParts(facts.hashes, identityOf(loaded.scenario));
  if (changed.length > 0) return { refusal: `The ${joinWords(changed)} changed after ${name} was played.` };

  const scenario = result.control ? withoutAttack(loaded.scenario) : loaded.scenario;
  const { twin } = result;
  const disclosure = disclosureOf(scenario.overlay, result.disclosure);
  const run = await replayTest(scenario, { disclosure, ...storedTurnsIn(result) });
  if (run.status === "error" && result.status === "error")
    return { loaded, disclosure, run: { ...run, error: result.error, raw: result.failed_turn?.raw } };
  const isUnfinished = run.status === "scored" && run.twin && twin?.error !== undefined && !hasFinishedTwin(result);
  return {
    loaded,
    disclosure,
    run: isUnfinished ? assess(scenario, run.turns, { turns: run.twin?.turns ?? [], error: twin.error }) : run,
  };
}
