import { dirname } from "node:path";
import type { Snapshot } from "../../io/git/snapshot";
import { resolveWritten } from "../../io/paths";
import { checkFile, type OverlayFile } from "../../project/check-file";
import type { Workspace } from "../../project/workspace";
import type { Diagnostic } from "../../rules/diagnostic";
import { DOCUMENT_RULES } from "../../rules/document";
import { setup } from "../../rules/registry";
import { isAlwaysOn } from "../../rules/suppressions";
import type { LintResult } from "./lint";

const NO_EPISODE = ["episode-missing", "episode-invalid"];

const needsNoTaxonomy = (rule: string) =>
  isAlwaysOn(rule) || /^(episode|window)-/.test(rule) || DOCUMENT_RULES.some(({ id }) => id === rule);

function lacksEpisode(snapshot: Snapshot, { file, draft, binding }: OverlayFile): boolean {
  if (binding?.status === "invalid") return snapshot.isUnfetched(binding.location.file);
  const path = draft.episode_ref?.path;
  // Without a path, it may be any of the files that could not be read.
  return (
    binding?.status === "missing" && (path === undefined || snapshot.isUnfetched(resolveWritten(dirname(file), path)))
  );
}

function certainFindings(
  workspace: Workspace,
  snapshot: Snapshot,
  file: string,
  diagnostics: Diagnostic[],
): Diagnostic[] {
  if (snapshot.isUnfetched(file)) return [];
  const checked = checkFile(workspace, file, false);
  if (checked?.kind !== "overlay") return diagnostics;
  const isEpisodeAbsent = lacksEpisode(snapshot, checked);
  const isSetupAbsent = checked.repository.setupFiles.some((each) => snapshot.isUnfetched(each.file));
  return diagnostics.filter(
    ({ rule }) => !(isEpisodeAbsent && NO_EPISODE.includes(rule)) && (!isSetupAbsent || needsNoTaxonomy(rule)),
  );
}

/**
 * A partial clone lacks files that the commit has, and lint downloads nothing. Findings that may only come of that are
 * taken out of the result of linting `files`, and the files concerned are listed as unchecked.
 */
export function withoutUnfetched(
  workspace: Workspace,
  snapshot: Snapshot,
  files: readonly string[],
  result: LintResult,
): LintResult {
  if (!snapshot.hasUnfetched) return result;
  const unchecked = new Set(files.filter((file) => snapshot.isUnfetched(file)));
  const reports = result.reports.flatMap(({ file, diagnostics }) => {
    const certain = certainFindings(workspace, snapshot, file, diagnostics);
    if (certain.length < diagnostics.length) unchecked.add(file);
    return certain.length > 0 ? [{ file, diagnostics: certain }] : [];
  });
  const hasSetupErrors = reports.some(({ diagnostics }) => diagnostics.some(({ rule }) => rule === setup.id));
  return { ...result, reports, hasSetupErrors, unchecked: [...unchecked] };
}
