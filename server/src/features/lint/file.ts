import { checkFile, type CheckedFile } from "../../project/check-file";
import { applySafeFixes, saveOverlay } from "../../project/fix";
import type { Workspace } from "../../project/workspace";
import { locateFindings, type Diagnostic } from "../../rules/diagnostic";

/** What a lint keeps of one file. It is plain data, so it can come from another thread or from the cache. */
export interface FileOutcome {
  kind: "overlay" | "episode" | "other" | "foreign";
  diagnostics: readonly Diagnostic[];
  fixed: number;
}

// Nearly every file ends as one of these, and sharing them keeps messages and the cache small.
export const FOREIGN: FileOutcome = { kind: "foreign", diagnostics: [], fixed: 0 };
const CLEAN: FileOutcome = { kind: "overlay", diagnostics: [], fixed: 0 };

/** With `fix`, the file gets its safe fixes, and the outcome is what remains. */
export function lintFile(
  workspace: Workspace,
  file: string,
  isNamed: boolean,
  fix = false,
): { outcome: FileOutcome; checked?: CheckedFile } {
  let checked = checkFile(workspace, file, isNamed);
  if (!checked) return { outcome: FOREIGN };
  if (checked.kind === "overlay" && checked.findings.length === 0) return { outcome: CLEAN, checked };

  let fixed = 0;
  if (fix && checked.kind === "overlay") {
    const before = checked;
    ({ overlay: checked, fixed } = applySafeFixes(workspace, before));
    if (fixed > 0) saveOverlay(workspace, before, checked.document.text);
  }
  const diagnostics = locateFindings(checked.document, checked.findings);
  const kind = checked.kind === "overlay" || checked.kind === "episode" ? checked.kind : "other";
  return { outcome: { kind, diagnostics, fixed }, checked };
}
