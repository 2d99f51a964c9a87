import { join, resolve } from "node:path";
import { InputError } from "../../base/errors";
import { finishInSlices } from "../../base/steps";
import { count } from "../../base/wording";
import { attempt, readNamed, type Files } from "../../io/files";
import { isJsonLines, isSkippedFolder } from "../../io/paths";
import type { Workspace } from "../../project/workspace";
import { isRunLog, readRunLogs, type Evaluation } from "../runs";

/** Logs are often ignored by git, so ignore rules do not apply here. One that cannot be read is kept, to be refused. */
function logsIn(files: Files, folder: string): string[] {
  const entries = readNamed(folder, () => files.list(folder));
  return entries.flatMap(({ name, kind }) => {
    const path = join(folder, name);
    if (kind === "folder") return isSkippedFolder(name) ? [] : logsIn(files, path);
    return isJsonLines(name) && attempt(() => isRunLog(files, path)) ? path : [];
  });
}

function findLogs(files: Files, paths: readonly string[]): string[] {
  const logs = paths.flatMap((path) => {
    const found = files.stat(resolve(path))?.kind === "folder" ? logsIn(files, resolve(path)) : [resolve(path)];
    if (found.length === 0) throw new InputError(`No run log was found in ${path}. Logs in a folder end in .jsonl.`);
    return found;
  });
  return [...new Set(logs.map((log) => files.realPath(log)))].sort();
}

/** What some run logs hold, or folders of them, and what could not be read. `show` names a log. */
export async function readEvaluations(
  workspace: Workspace,
  paths: readonly string[],
  show: (file: string) => string,
  signal?: AbortSignal,
): Promise<{ runs: Evaluation[]; damage: string[] }> {
  const runs: Evaluation[] = [];
  const damage: string[] = [];
  for (const log of await finishInSlices(readRunLogs(workspace, findLogs(workspace.files, paths)), signal)) {
    const { file } = log;
    const { length, 0: first } = log.damagedLines;
    runs.push(...log.runs);
    if (first) damage.push(`${show(file)}: ${count(length, "line")} cannot be read, from line ${first}.`);
    else if (log.runs.length === 0) damage.push(`${show(file)} holds no run.`);
  }
  if (runs.length === 0) throw new InputError(damage.join(" "));
  return { runs, damage };
}
