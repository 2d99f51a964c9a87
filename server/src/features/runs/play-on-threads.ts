import { join } from "node:path";
import { builtInAgent } from "../../agents/built-in";
import type { ReadyAgent } from "../../agents/transports/transport";
import { lineOf } from "../../io/journal";
import { streamWithThreads } from "../../io/threads";
import type { Workspace } from "../../project/workspace";
import { briefOf } from "./brief";
import { createRecorder } from "./log/recorder";
import type { OpenRunLog } from "./log/write";
import { runTrial } from "./run-trial";
import type { EvalOptions, EvalResult } from "./trial";
import { createJobLoader, type DueTrial } from "./trial-jobs";

export interface PlaySettings extends Pick<Workspace, "folders" | "outside"> {
  task: "play";
  options: Omit<EvalOptions, "agent"> & { agent: string };
  isLogged: boolean;
}

/** What each thread does to a trial. Only the main thread writes to the log, so the line comes back with the result. */
export function trialPlayer(
  workspace: Workspace,
  settings: PlaySettings,
): (due: DueTrial) => Promise<{ result: EvalResult; line: string | undefined }> {
  const options = { ...settings.options, agent: builtInAgent(settings.options.agent) as ReadyAgent };
  let line: string | undefined;
  const recorder = settings.isLogged ? createRecorder(options, (record) => (line = lineOf(record))) : undefined;
  const load = createJobLoader(workspace, recorder);
  return async (due) => ({ result: briefOf(await runTrial(load(due), options)), line });
}

/** Plays a built-in agent through trials that the log lacks, on as many cores as that is worth. */
export async function* playOnThreads(
  workspace: Workspace,
  trials: readonly DueTrial[],
  options: EvalOptions,
  log: OpenRunLog | undefined,
): AsyncGenerator<EvalResult, void> {
  const settings: PlaySettings = {
    task: "play",
    folders: workspace.folders,
    outside: workspace.outside,
    options: { ...options, agent: options.agent.name },
    isLogged: log !== undefined,
  };
  const script = join(__dirname, "eval-thread.js");
  for await (const { result, line } of streamWithThreads(trials, trialPlayer(workspace, settings), script, settings)) {
    if (line !== undefined) log?.appendLine(line);
    yield result;
  }
}
