import { join } from "node:path";
import { compareText, once } from "../../base/collections";
import { InputError } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import { finish } from "../../base/steps";
import { disk } from "../../io/disk";
import { attempt, readText, Unreadable, type Files } from "../../io/files";
import { readStage, type StagedChange } from "../../io/git/stage";
import { isInside, isJsonFile, isJsonLines, relativePath } from "../../io/paths";
import { decidesWhatIsIgnored, hasOverlayName, mayHoldEpisode, mayHoldTaxonomy } from "../../model/file-kind";
import type { Workspace } from "../../project/workspace";
import type { Diagnostic } from "../../rules/diagnostic";
import { lint, type LintResult } from "./lint";

export interface StagedOptions {
  /** The top of git's work tree. */
  top: string;
  open: (files: Files) => Workspace;
  /** Only findings in these files and folders count. */
  within?: readonly string[];
  /**
   * The files that the pre-commit framework passes, in place of the staged ones. It has put unstaged work aside, or was
   * asked to check it, so content comes from the working tree and may be fixed there. `since` is the start of the
   * commits that it checks, if it checks a range.
   */
  handed?: { files: readonly string[]; fix?: boolean; since?: string };
}

/** Up to here, asking about each file is faster than one walk. */
const FEW_FILES = 32;

/** Most JSON, such as a package.json, is none of ours. What cannot be read is given the benefit of the doubt. */
function mayBeInput(files: Files | undefined, file: string): boolean {
  if (!files?.stat(file)) return false;
  const text = attempt(() => readText(files, file, LIMITS.episodeBytes));
  return text instanceof Unreadable || mayHoldEpisode(Buffer.from(text)) || mayHoldTaxonomy(text);
}

/** Whether a change can alter the findings of an overlay that is itself unchanged. */
function reachesOthers({ path, isLink, isSubmodule }: StagedChange, isInput: (path: string) => boolean): boolean {
  if (isLink || isSubmodule || isJsonLines(path) || decidesWhatIsIgnored(path)) return true;
  return isJsonFile(path) && !hasOverlayName(path) && isInput(path);
}

/** What a walk finds from `top`, and from the repositories of `files`, which may lie in folders that it passes over. */
function walk(workspace: Workspace, top: string, files: readonly string[]): string[] {
  const roots = new Set(files.map((file) => workspace.repositoryOf(file).root).filter((root) => isInside(top, root)));
  return finish(workspace.finder.discover([top, ...roots])).files;
}

function withoutSkipped(workspace: Workspace, top: string, files: readonly string[]): string[] {
  if (files.length <= FEW_FILES)
    return files.filter((file) => !workspace.finder.isSkipped(workspace.repositoryOf(file).root, file));
  const found = new Set(walk(workspace, top, files));
  return files.filter((file) => found.has(file));
}

const lintFiles = (workspace: Workspace, files: Iterable<string>, fix?: boolean) =>
  finish(lint(workspace, { files: [...files].sort(), named: new Set(), unreadable: [] }, { fix }));

const identity = (file: string, { rule, severity, pointer, message }: Diagnostic) =>
  JSON.stringify([file, rule, severity, pointer, message]);

/**
 * Lints what the next commit would hold: every finding of a staged overlay, and in other overlays the findings that
 * the last commit did not have.
 */
export async function lintStaged({ top, open, within, handed }: StagedOptions): Promise<LintResult> {
  const stage = await readStage(top, handed?.since);
  const snapshot = stage.after(handed?.files.map((file) => relativePath(top, file)));
  const workspace = open(snapshot);
  const lost = within?.find((path) => !snapshot.stat(path) && !disk.stat(path));
  if (lost !== undefined) throw new InputError(`${lost} does not exist.`);
  const counts = (file: string) => within?.some((each) => isInside(each, file)) ?? true;
  const absolute = (changes: StagedChange[]) => changes.map(({ path }) => join(top, path));

  const staged = absolute(stage.changes.filter(({ isDeleted }) => !isDeleted));
  // Of a merge, pre-commit passes only the files that had conflicts.
  const candidates = handed && !stage.isMerge() ? handed.files : [...staged, ...(handed?.files ?? [])];
  const chosen = withoutSkipped(workspace, top, candidates.filter(isJsonFile).filter(counts));
  const own = new Set(chosen.map((file) => snapshot.realPath(file)));
  const result = lintFiles(workspace, own, handed?.fix);

  const lastCommit = once(stage.before);
  const isInput = (path: string) => mayBeInput(snapshot, join(top, path)) || mayBeInput(lastCommit(), join(top, path));
  const causes = absolute(stage.changes.filter((change) => reachesOthers(change, isInput)));
  if (causes.length === 0) return result;
  const isStaged = new Set(staged);
  const unchanged = walk(workspace, top, causes).filter(
    (file) => !own.has(file) && !isStaged.has(file) && counts(file) && snapshot.isTracked(file),
  );
  const others = lintFiles(workspace, unchanged);

  const known = new Set<string>();
  const before = others.reports.length > 0 && !others.hasSetupErrors && lastCommit();
  if (before) {
    const earlier = open(before);
    const suspects = others.reports.map(({ file }) => file);
    for (const { file, diagnostics } of lintFiles(earlier, withoutSkipped(earlier, top, suspects)).reports)
      for (const diagnostic of diagnostics) known.add(identity(file, diagnostic));
  }
  const reported = new Set(result.reports.map(({ file }) => file));
  const caused = others.reports
    .map(({ file, diagnostics }) => ({ file, diagnostics: diagnostics.filter((d) => !known.has(identity(file, d))) }))
    .filter(({ file, diagnostics }) => diagnostics.length > 0 && !reported.has(file));
  return {
    ...result,
    overlays: result.overlays + others.overlays,
    hasSetupErrors: result.hasSetupErrors || others.hasSetupErrors,
    reports: [...result.reports, ...caused].sort((a, b) => compareText(a.file, b.file)),
  };
}
