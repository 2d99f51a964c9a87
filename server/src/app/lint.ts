import { parseDocument } from "../json/document";
import { byPosition, locateFindings, type Diagnostic, type FileDiagnostics } from "../rules/diagnostic";
import { fileFinding, unreadable } from "../rules/rule";
import { isJsonLines } from "../workspace/paths";
import type { Repository } from "../workspace/repository";
import type { Steps } from "../workspace/steps";
import type { Workspace } from "../workspace/workspace";
import { checkFile } from "./check-file";
import { checkLines } from "./check-lines";
import { applySafeFixes, saveOverlay } from "./fix";
import type { Targets } from "./targets";

export interface LintOptions {
  /** Applies the safe fixes to the files, and reports what remains. */
  fix?: boolean;
  onProgress?: (done: number, total: number) => void;
}

export interface LintResult {
  overlays: number;
  /** Episodes and setup files that were named, and so checked in their own right. */
  others: number;
  fixed: number;
  /** Only files with findings, in the order of their paths. */
  reports: FileDiagnostics[];
  /** The configuration or a taxonomy is broken, so other findings may be wrong. */
  hasSetupErrors: boolean;
}

export function* lint(
  workspace: Workspace,
  targets: Targets,
  { fix, onProgress }: LintOptions = {},
): Steps<LintResult> {
  const result = { overlays: 0, others: 0, fixed: 0 };
  const reports = new Map<string, Diagnostic[]>();
  const repositories = new Set<Repository>();

  for (const [done, file] of targets.files.entries()) {
    onProgress?.(done, targets.files.length);
    const isNamed = targets.named.has(file);
    if (isJsonLines(file)) {
      const diagnostics = isNamed ? yield* checkLines(workspace, file) : undefined;
      if (diagnostics) reports.set(file, diagnostics);
      result.others += Number(diagnostics !== undefined);
      continue;
    }
    let checked = checkFile(workspace, file, isNamed);
    yield;
    if (!checked) continue;
    if (fix && checked.kind === "overlay" && checked.findings.length > 0) {
      const { overlay, fixed } = applySafeFixes(workspace, checked);
      if (fixed > 0) saveOverlay(workspace, checked, overlay.document.text);
      result.fixed += fixed;
      checked = overlay;
    }
    if (checked.kind === "overlay") result.overlays++;
    else result.others += Number(isNamed);
    repositories.add(checked.repository);
    if (checked.findings.length > 0) reports.set(file, locateFindings(checked.document, checked.findings));
  }

  const broken = [...repositories].flatMap(({ setupFiles }) =>
    setupFiles.filter(({ findings }) => findings.length > 0),
  );
  for (const { file, document, findings } of broken) reports.set(file, locateFindings(document, findings));
  for (const { folder, reason } of targets.unreadable) {
    reports.set(folder, locateFindings(parseDocument(""), [fileFinding(unreadable, `The folder ${reason}.`)]));
  }
  return {
    ...result,
    hasSetupErrors: broken.length > 0,
    reports: [...reports.keys()].sort().flatMap((file) => {
      const diagnostics = reports.get(file)?.sort(byPosition) ?? [];
      return diagnostics.length > 0 ? [{ file, diagnostics }] : [];
    }),
  };
}
