import { once } from "../../../base/collections";
import type { Steps } from "../../../base/steps";
import type { Files } from "../../../io/files";
import { Workspace } from "../../../project/workspace";
import { currentResults, evaluationsIn } from "./evaluations";
import { readLogLines, type LogLines } from "./lines";
import type { Evaluation, LoggedResult, RunHeader } from "./records";
import { migrateVersion1, type Resuming } from "./version-1";

export interface RunLog {
  file: string;
  headers: readonly RunHeader[];
  /** One for each agent, disclosure and shard that was written to the file. */
  readonly runs: Evaluation[];
  damagedLines: LogLines["damagedLines"];
  /** The latest result of every trial in the file by `trialKey`, also those that no plan asks for any more. */
  results: ReadonlyMap<string, LoggedResult>;
}

function assemble(files: Files, lines: LogLines): RunLog {
  const { file, headers, damagedLines } = lines;
  const results = currentResults(lines);
  // Resuming needs only the results.
  const runs = once(() => evaluationsIn(files, lines, results.values()));
  return {
    file,
    headers,
    damagedLines,
    results,
    get runs() {
      return runs();
    },
  };
}

/** Logs of any released version. */
export function* readRunLogs(workspace: Workspace, files: readonly string[], resuming?: Resuming): Steps<RunLog[]> {
  const logs: LogLines[] = [];
  for (const file of files) logs.push(yield* readLogLines(workspace.files, file));
  return migrateVersion1(workspace, logs, resuming).map((log) => assemble(workspace.files, log));
}

export function* readRunLog(workspace: Workspace, file: string, resuming?: Resuming): Steps<RunLog> {
  const [log] = yield* readRunLogs(workspace, [file], resuming);
  return log as RunLog;
}
