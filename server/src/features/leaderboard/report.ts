import { join, resolve } from "node:path";
import { InputError } from "../../base/errors";
import { finishInSlices } from "../../base/steps";
import { count } from "../../base/wording";
import { attempt, readNamed, type Files } from "../../io/files";
import { isJsonLines, isSkippedFolder } from "../../io/paths";
import type { Weights } from "../../model/overlay/overlay";
import type { Workspace } from "../../project/workspace";
import { isRunLog, readRunLogs, type Evaluation } from "../runs";
import { benchmarkOf, type Benchmark } from "./benchmark";
import type { Dimension } from "./breakdowns";
import { fieldOf } from "./field";
import { REPORT_FORMATS, type ReportFormatName } from "./formats";
import { addReferences } from "./references";

export interface ReportOptions {
  format: ReportFormatName;
  by?: readonly Dimension[];
  weights?: Weights;
  /** How the report names a log. */
  show?: (file: string) => string;
  signal?: AbortSignal;
}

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

/** The report on some run logs, or on folders that hold them. */
export async function report(
  workspace: Workspace,
  paths: readonly string[],
  { format, by, weights, show = (file) => file, signal }: ReportOptions,
): Promise<{ text: string; benchmark: Benchmark }> {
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

  const field = fieldOf(runs);
  await addReferences(workspace, field, signal);
  const extent = by ? { by } : REPORT_FORMATS[format].extent;
  const benchmark = benchmarkOf(field, { by: extent.by, weights, damage, show });
  return {
    benchmark,
    text: await REPORT_FORMATS[format].render(benchmark, { ...extent, entrants: field.ranked }),
  };
}
