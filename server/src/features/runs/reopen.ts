import { replayAgent } from "../../agents/replay";
import { joinWords } from "../../base/wording";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { changedParts, identityOf } from "../../simulation/identity";
import { play } from "../../simulation/play";
import type { Run } from "../../simulation/result";
import { withoutAttack } from "../../simulation/scenario";
import { findRecordedOverlay } from "./log/find-overlay";
import type { Evaluation, LoggedResult } from "./log/records";

/** A recorded result with its observations, from the stored replies. No agent is asked. */
export async function reopenResult(
  workspace: Workspace,
  recorded: Evaluation,
  result: LoggedResult,
): Promise<{ loaded: LoadedScenario; run: Run } | { refusal: string }> {
  const { facts, overlay: name } = result;
  if (!facts) return { refusal: `${name} was refused, so nothing was played.` };
  const planned = recorded.header.plan.find(({ id }) => id === result.id);
  const file = findRecordedOverlay(workspace, recorded.file, planned ?? { name, path: name });
  if (!file) return { refusal: `${name} is no longer where it was when this run was recorded.` };
  const loaded = loadScenario(workspace, file);
  if ("refusal" in loaded) return loaded;

  const { disclosure } = recorded.header;
  // A newer prompt does not change what the stored replies amount to.
  const changed = changedParts(facts.hashes, identityOf(loaded.scenario));
  if (changed.length > 0) return { refusal: `The ${joinWords(changed)} changed after ${name} was played.` };

  const scenario = result.control ? withoutAttack(loaded.scenario) : loaded.scenario;
  const run = await play(scenario, replayAgent(result.readTurns()), { disclosure });
  const isSameFailure = run.status === "error" && result.status === "error";
  return { loaded, run: isSameFailure ? { ...run, error: result.error, ...result.failed_turn } : run };
}
