import { join } from "node:path";
import { compareText, once } from "../../base/collections";
import { InputError } from "../../base/errors";
import { finish } from "../../base/steps";
import { disk } from "../../io/disk";
import type { Files } from "../../io/files";
import { readStage } from "../../io/git/stage";
import { isInside, isJsonFile, relativePath } from "../../io/paths";
import type { Discovery } from "../../project/discover";
import type { Workspace } from "../../project/workspace";
import type { Diagnostic, FileDiagnostics } from "../../rules/diagnostic";
import { dependsOn } from "./dependents";
import { lint, type LintResult } from "./lint";
import { FEW_FILES, reachOf, type Commits } from "./reach";
import { withoutUnfetched } from "./unfetched";

export interface StagedOptions {
  /** The top of git's work tree. */
  top: string;
  open: (files: Files) => Workspace;
  /** Only findings in these files and folders count. */
  within?: readonly string[];
  /** Changes count from where HEAD parted from this commit. */
  since?: string;
  /** Judges HEAD in place of the index. */
  isCommitted?: boolean;
  /**
   * The files that the pre-commit framework passes, in place of the staged ones. It has put unstaged work aside, or was
   * asked to check it, so content comes from the working tree and may be fixed there.
   */
  handed?: { files: readonly string[]; fix?: boolean };
}

/** What a walk finds from `top`, and from the repositories of `files`, which may lie in folders that it passes over. */
function walk(workspace: Workspace, top: string, files: readonly string[]): Discovery {
  const roots = new Set(files.map((file) => workspace.repositoryOf(file).root).filter((root) => isInside(top, root)));
  return finish(workspace.finder.discover([top, ...roots]));
}

function lintIn(
  { top, after, workspace }: Pick<Commits, "top" | "after" | "workspace">,
  { files, unreadable }: Discovery,
  fix?: boolean,
): LintResult {
  workspace.confine(files, [top]);
  const result = finish(lint(workspace, { files: files.toSorted(), named: new Set(), unreadable }, { fix }));
  return withoutUnfetched(workspace, after, files, result);
}

/** Whether a file is in one of `paths`, or a link there leads to it. */
function scopeOf(
  { top, after, workspace }: Commits,
  paths: readonly string[],
  followsLinks: boolean,
): (file: string) => boolean {
  for (const path of paths) {
    if (!after.stat(path) && !disk.stat(path)) throw new InputError(`${path} does not exist.`);
    if (!isInside(top, path) && !isInside(path, top)) throw new InputError(`${path} is outside git's work tree.`);
  }
  const folders = followsLinks
    ? paths.filter((path) => isInside(top, path) && after.stat(path)?.kind === "folder")
    : [];
  const reached = once(() => new Set(finish(workspace.finder.discover(folders)).files));
  return (file) => paths.some((path) => isInside(path, file)) || reached().has(file);
}

const identity = (file: string, { rule, severity, pointer, message }: Diagnostic) =>
  JSON.stringify([file, rule, severity, pointer, message]);

/** Takes out the findings that the last commit had too. */
function newFindings({ top, before, earlier }: Commits, { reports, hasSetupErrors }: LintResult): FileDiagnostics[] {
  if (reports.length === 0 || hasSetupErrors) return reports;
  const [after, workspace] = [before(), earlier()];
  if (!after || !workspace) return reports;
  const suspects = reports.map(({ file }) => file);
  const old = lintIn({ top, after, workspace }, { files: suspects, unreadable: [] }).reports;
  const known = new Set(old.flatMap(({ file, diagnostics }) => diagnostics.map((each) => identity(file, each))));
  // A file that was ignored had no findings.
  const checked = once(() => new Set(walk(workspace, top, suspects).files));
  return reports
    .map(({ file, diagnostics }) => ({
      file,
      diagnostics: diagnostics.filter((each) => !(known.has(identity(file, each)) && checked().has(file))),
    }))
    .filter(({ diagnostics }) => diagnostics.length > 0);
}

function combined(own: LintResult, others: LintResult): LintResult {
  const reported = new Set(own.reports.map(({ file }) => file));
  const reports = [...own.reports, ...others.reports.filter(({ file }) => !reported.has(file))];
  return {
    ...own,
    overlays: own.overlays + others.overlays,
    hasSetupErrors: own.hasSetupErrors || others.hasSetupErrors,
    reports: reports.sort((a, b) => compareText(a.file, b.file)),
    unchecked: [...new Set([...(own.unchecked ?? []), ...(others.unchecked ?? [])])],
  };
}

/**
 * Lints a change, which by default is what the next commit would hold: every finding of a changed overlay, and in other
 * overlays the findings that they did not have before.
 */
export async function lintStaged({
  top,
  open,
  within,
  since,
  isCommitted,
  handed,
}: StagedOptions): Promise<LintResult> {
  const workingCopies = handed?.files.map((file) => relativePath(top, file));
  const stage = await readStage(top, { since, isCommitted, workingCopies });
  const { after, before, lacking } = stage;
  const workspace = open(after);
  const earlier = once(() => {
    const snapshot = before();
    return snapshot && open(snapshot);
  });
  const commits = { top, after, before, workspace, earlier, lacking };
  const reach = reachOf(stage.changes, commits);
  const isWide = reach === "everything" || reach.length > 0;
  // Git searches while the folders are walked.
  const search = reach === "everything" || !isWide ? undefined : dependsOn(reach, commits);
  const counts = within ? scopeOf(commits, within, isWide) : () => true;

  const staged = stage.changes.filter(({ isDeleted }) => !isDeleted).map(({ path }) => join(top, path));
  // pre-commit passes only JSON files, and of a merge only those that had conflicts.
  const notHanded = handed && !stage.isMerge() ? staged.filter((file) => !isJsonFile(file)) : staged;
  const candidates = [...notHanded, ...(handed?.files ?? [])].filter(
    (file) => counts(file) && (isWide || isJsonFile(file)),
  );
  const realPaths = (files: string[]) => new Set(files.map((file) => after.realPath(file)));

  if (!isWide && candidates.length <= FEW_FILES) {
    const kept = candidates.filter((file) => !workspace.finder.isSkipped(workspace.repositoryOf(file).root, file));
    return lintIn(commits, { files: [...realPaths(kept)], unreadable: [] }, handed?.fix);
  }

  const found = walk(workspace, top, [...candidates, ...stage.changes.map(({ path }) => join(top, path))]);
  const own = realPaths(candidates);
  const unreadable = found.unreadable.filter(({ folder }) => candidates.some((file) => isInside(folder, file)));
  const result = lintIn(commits, { files: found.files.filter((file) => own.has(file)), unreadable }, handed?.fix);
  if (!isWide) return result;

  const isStaged = new Set(staged);
  const isReached = (await search) ?? (() => true);
  const unchanged = found.files.filter(
    (file) => !own.has(file) && !isStaged.has(file) && isReached(file) && counts(file) && !after.isUntracked(file),
  );
  const others = lintIn(commits, { files: unchanged, unreadable: [] });
  return combined(result, { ...others, reports: newFindings(commits, others) });
}
