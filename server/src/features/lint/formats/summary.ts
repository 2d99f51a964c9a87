import type { FileDiagnostics } from "../../../rules/diagnostic";
import type { Severity } from "../../../rules/rule";

/** What a lint format is given. Paths are absolute; `show` makes them relative to where the command runs. */
export interface LintSummary {
  overlays: number;
  episodes: number;
  others: number;
  fixed: number;
  reports: readonly FileDiagnostics[];
  show: (file: string) => string;
  /** Relative to the top of git's work tree, which is how GitHub names files. */
  inRepository: (file: string) => string;
  version: string;
}

export type LintFormat = (summary: LintSummary) => string;

export const countSeverity = (reports: readonly FileDiagnostics[], severity: Severity): number =>
  reports.reduce((sum, { diagnostics }) => sum + diagnostics.filter((each) => each.severity === severity).length, 0);
