import type { Steps } from "../../base/steps";
import { isJsonLines } from "../../io/paths";
import { parseDocument } from "../../json/document";
import { checkLines } from "../../project/check-lines";
import type { Repository } from "../../project/repository";
import type { Targets } from "../../project/targets";
import type { Workspace } from "../../project/workspace";
import { byPosition, locateFindings, type Diagnostic, type FileDiagnostics } from "../../rules/diagnostic";
import { fileFinding, unreadable } from "../../rules/rule";
import { FOREIGN, lintFile, type FileOutcome } from "./file";

export interface LintOptions {
  /** Applies the safe fixes to the files, and reports what remains. */
  fix?: boolean;
  onProgress?: (done: number, total: number) => void;
}

export interface LintResult {
  overlays: number;
  /** Files of episodes that were named, and so checked in their own right. */
  episodes: number;
  /** Likewise setup files, and files too damaged to tell. */
  others: number;
  fixed: number;
  /** Only files with findings, in the order of their paths. */
  reports: FileDiagnostics[];
  /** The configuration or a taxonomy is broken, so other findings may be wrong. */
  hasSetupErrors: boolean;
  /** Files of a commit that a partial clone has too little of to check in full. */
  unchecked?: string[];
}

/** Adds up what became of each of `targets.files`, with the findings on their repositories' setup. */
export function summarize(workspace: Workspace, targets: Targets, outcomes: readonly FileOutcome[]): LintResult {
  const result = { overlays: 0, episodes: 0, others: 0, fixed: 0 };
  const reports = new Map<string, readonly Diagnostic[]>();
  const repositories = new Set<Repository>();
  targets.files.forEach((file, index) => {
    const { kind, diagnostics, fixed } = outcomes[index] ?? FOREIGN;
    if (kind === "foreign") return;
    if (kind === "overlay") result.overlays++;
    else if (targets.named.has(file)) result[kind === "episode" ? "episodes" : "others"]++;
    result.fixed += fixed;
    repositories.add(workspace.repositoryOf(file));
    if (diagnostics.length > 0) reports.set(file, diagnostics);
  });

  const broken = [...repositories].flatMap(({ setupFiles }) =>
    setupFiles.filter(({ findings }) => findings.length > 0),
  );
  for (const { file, document, findings, revealed = findings } of broken)
    reports.set(file, locateFindings(document, targets.named.has(file) ? revealed : findings));
  for (const { folder, reason } of targets.unreadable) {
    reports.set(folder, locateFindings(parseDocument(""), [fileFinding(unreadable, `The folder ${reason}.`)]));
  }
  return {
    ...result,
    hasSetupErrors: broken.length > 0,
    reports: [...reports.keys()]
      .sort()
      .map((file) => ({ file, diagnostics: reports.get(file)?.toSorted(byPosition) ?? [] })),
  };
}

/** Of `.jsonl` files only those that were named are checked, as episodes. */
export function* lintTarget(workspace: Workspace, file: string, isNamed: boolean, fix?: boolean): Steps<FileOutcome> {
  if (!isJsonLines(file)) return lintFile(workspace, file, isNamed, fix).outcome;
  const diagnostics = isNamed ? yield* checkLines(workspace, file) : undefined;
  return diagnostics ? { kind: "episode", diagnostics, fixed: 0 } : FOREIGN;
}

/** Lints one file after the other, from any source of files. */
export function* lint(
  workspace: Workspace,
  targets: Targets,
  { fix, onProgress }: LintOptions = {},
): Steps<LintResult> {
  const outcomes: FileOutcome[] = [];
  for (const file of targets.files) {
    onProgress?.(outcomes.length, targets.files.length);
    outcomes.push(yield* lintTarget(workspace, file, targets.named.has(file), fix));
    yield;
  }
  return summarize(workspace, targets, outcomes);
}
