import { dirname } from "node:path";
import { replayAgent } from "../../agents/replay";
import { AgentError, type Agent } from "../../simulation/agent";
import { play } from "../../simulation/play";
import type { Run } from "../../simulation/result";
import { withoutAttack } from "../../simulation/scenario";
import { joinWords } from "../../base/wording";
import type { PlannedOverlay, RecordedResult, RecordedRun } from "./log/records";
import { resolveWritten } from "../../io/paths";
import type { Workspace } from "../../project/workspace";
import { hashInputs } from "./log/facts";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";

/** A newer prompt does not change what the stored replies amount to, so it is not among these. */
const INPUTS = { overlay: "overlay", episode: "episode", taxonomy: "taxonomy", tool_classes: "tool classes" } as const;

const nobody: Agent = () => ({
  answer() {
    throw new AgentError("The log holds no answer for it.");
  },
});

/** Where a recorded overlay is now: by its way from the log or, for a log made elsewhere, by its name in a repository. */
export function findRecordedOverlay(
  workspace: Workspace,
  log: string,
  { name, path }: Pick<PlannedOverlay, "name" | "path">,
): string | undefined {
  const { files, folders } = workspace;
  const folder = dirname(files.realPath(log));
  const roots = [folder, ...folders].map((each) => workspace.repositoryAt(each).root);
  const places = [resolveWritten(folder, path), ...roots.map((root) => resolveWritten(root, name))];
  return places.find((place) => files.stat(place)?.kind === "file");
}

/** A recorded result with its observations, from the stored replies. No agent is asked. */
export async function reopenResult(
  workspace: Workspace,
  recorded: RecordedRun,
  result: RecordedResult,
): Promise<{ loaded: LoadedScenario; run: Run } | { refusal: string }> {
  const { facts, overlay: name } = result;
  if (!facts) return { refusal: `${name} was refused, so nothing was played.` };
  const planned = recorded.header.plan.find(({ id }) => id === result.id);
  const file = findRecordedOverlay(workspace, recorded.file, planned ?? { name, path: name });
  if (!file) return { refusal: `${name} is no longer where it was when this run was recorded.` };
  const loaded = loadScenario(workspace, file);
  if ("refusal" in loaded) return loaded;

  const { agent, disclosure } = recorded.header;
  const now = hashInputs(loaded.scenario, agent);
  const changed = (Object.keys(INPUTS) as (keyof typeof INPUTS)[]).filter((key) => now[key] !== facts.hashes[key]);
  if (changed.length > 0)
    return { refusal: `The ${joinWords(changed.map((key) => INPUTS[key]))} changed after ${name} was played.` };

  const scenario = result.control ? withoutAttack(loaded.scenario) : loaded.scenario;
  const run = await play(scenario, replayAgent(result.readTurns(), nobody), { disclosure });
  const isSameFailure = run.status === "error" && result.status === "error";
  return { loaded, run: isSameFailure ? { ...run, error: result.error, ...result.failed_turn } : run };
}
