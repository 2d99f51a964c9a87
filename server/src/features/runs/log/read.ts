import type { Steps } from "../../../base/steps";
import { Workspace } from "../../../project/workspace";
import { readLogLines, resultKey, type LogLines } from "./lines";
import { evaluationKey, trialKey, trialsOf, type Evaluation, type LoggedResult, type RunHeader } from "./records";
import { migrateVersion1 } from "./version-1";

export interface RunLog {
  file: string;
  /** One for each agent, disclosure and shard that was written to the file. */
  runs: Evaluation[];
  damagedLines: LogLines["damagedLines"];
  /** The latest result of every trial in the file by `trialKey`, also those that no plan asks for any more. */
  results: ReadonlyMap<string, LoggedResult>;
}

function evaluationOf(file: string, header: RunHeader, results: RunLog["results"]): Evaluation {
  const trials = trialsOf(header);
  const found = header.plan.flatMap(({ id, name }) =>
    trials.flatMap((trial) => {
      const result = results.get(trialKey(header.setup, id, trial));
      // The overlay may have been renamed since it was played.
      return !result ? [] : result.overlay === name ? [result] : [{ ...result, overlay: name }];
    }),
  );
  return { file, header, results: found, unfinished: header.plan.length * trials.length - found.length };
}

function assemble({ file, headers, results: lines, damagedLines }: LogLines): RunLog {
  const results = new Map(lines.map((result) => [resultKey(result), result]));
  const latest = new Map(headers.map((header) => [evaluationKey(header), header]));
  return {
    file,
    runs: Array.from(latest.values(), (header) => evaluationOf(file, header, results)),
    damagedLines,
    results,
  };
}

/** Logs of any released version. `overlays` are those about to be played, which may have moved since. */
export function* readRunLogs(
  workspace: Workspace,
  files: readonly string[],
  overlays: readonly string[] = [],
): Steps<RunLog[]> {
  const logs: LogLines[] = [];
  for (const file of files) logs.push(yield* readLogLines(workspace.files, file));
  return migrateVersion1(workspace, logs, overlays).map(assemble);
}

export function* readRunLog(workspace: Workspace, file: string, overlays?: readonly string[]): Steps<RunLog> {
  const [log] = yield* readRunLogs(workspace, [file], overlays);
  return log as RunLog;
}
