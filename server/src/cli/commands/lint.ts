import { basename, dirname, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { Option } from "@commander-js/extra-typings";
import { VERSION } from "../../base/build.generated";
import { InputError } from "../../base/errors";
import { describePaths } from "../../base/path-words";
import { count } from "../../base/wording";
import { countSeverity, LINT_FORMATS, lintFromDisk, lintInput, lintStaged, type LintResult } from "../../features/lint";
import { disk } from "../../io/disk";
import { realLocation, type Files } from "../../io/files";
import { workTreeOf } from "../../io/git/work-tree";
import { relativePath } from "../../io/paths";
import type { Workspace } from "../../project/workspace";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf, wholeNumber } from "../options";
import { currentFolder, EXIT, show, warn, type Register } from "../shell";
import { write, writeVerbatim } from "../standard-streams";

interface Request {
  paths: string[];
  fix: boolean | undefined;
  open: (files: Files) => Workspace;
}

/** A run that found nothing to check must not look like a pass. */
function requireChecked(result: LintResult, otherwise: string): LintResult {
  if (result.overlays + result.episodes + result.others + result.reports.length === 0) throw new InputError(otherwise);
  return result;
}

async function fromDisk({ paths, fix, open }: Request): Promise<LintResult> {
  if (paths.length === 0) paths = ["."];
  const result = await lintFromDisk(open(disk), paths, fix);
  return requireChecked(result, `No overlay was found in ${describePaths(paths)}.`);
}

interface GitFlags {
  staged?: boolean;
  preCommit?: boolean;
  since?: string;
}

async function fromGit({ paths, fix, open }: Request, { staged, preCommit, since }: GitFlags): Promise<LintResult> {
  const [flag, next] = staged || preCommit ? ["--staged", "stage"] : ["--since", "commit"];
  if (fix && !preCommit)
    throw new InputError(
      `--fix changes the working tree, which ${flag} does not read. Run \`secbench lint --fix\`, then ${next} the result.`,
    );
  const top = workTreeOf(currentFolder());
  if (top === undefined) throw new InputError(`${flag} needs a git repository, and this folder is not in one.`);

  const files = paths.map((path) => resolve(path));
  if (preCommit) {
    // A link is handed over as git knows it, not as its target.
    const handed = files.map((file) => join(realLocation(disk, dirname(file)), basename(file)));
    return lintStaged({ top, open, since: process.env.PRE_COMMIT_FROM_REF, handed: { files: handed, fix } });
  }
  return lintStaged({
    top,
    open,
    since,
    isCommitted: !staged,
    within: files.length > 0 ? files.map((file) => realLocation(disk, file)) : undefined,
  });
}

async function fromInput({ paths, fix, open }: Request, name: string): Promise<LintResult> {
  if (paths.some((path) => path !== "-")) throw new InputError("--stdin-filename cannot be combined with paths.");

  const { result, output } = lintInput(open, resolve(name), await buffer(process.stdin), fix);
  if (fix) writeVerbatim("stdout", output);
  return requireChecked(result, `The input for ${name} is neither an overlay nor an episode.`);
}

export const lintCommand: Register = (program) => {
  program
    .command("lint")
    .description("check overlays against the schema, the rules and their episodes")
    .argument("[paths...]", "overlays, episodes or folders (default: the current folder)")
    .addOption(formatOption(keysOf(LINT_FORMATS)))
    .option("--fix", "apply the safe fixes")
    .option("--max-warnings <n>", "fail with more warnings than this", wholeNumber(0))
    .option("--staged", "check what git is about to commit")
    .addOption(
      new Option("--since <ref>", "check what the commits since a branch, tag or commit have changed").conflicts(
        "preCommit",
      ),
    )
    .option("--pre-commit", "like --staged, for the files that the pre-commit framework passes")
    .addOption(
      new Option("--stdin-filename <path>", "check standard input as this file").conflicts([
        "staged",
        "since",
        "preCommit",
      ]),
    )
    .option("--no-cache", "neither read nor write the cache")
    .action(async (paths, { format, fix, maxWarnings = Infinity, stdinFilename, cache, ...git }) => {
      const request: Request = { paths, fix, open: (files) => openWorkspace({ files, cache }) };
      let result: LintResult;
      if (stdinFilename !== undefined) result = await fromInput(request, stdinFilename);
      else
        result = await (git.staged || git.preCommit || git.since !== undefined
          ? fromGit(request, git)
          : fromDisk(request));

      const top = workTreeOf(currentFolder()) ?? currentFolder();
      const summary = { ...result, show, inRepository: (file: string) => relativePath(top, file), version: VERSION };
      // Standard output is taken when it carries the fixed text.
      const stream = fix && stdinFilename !== undefined ? "stderr" : "stdout";
      (format === "github" ? writeVerbatim : write)(stream, LINT_FORMATS[format](summary));

      if (result.unchecked?.[0] !== undefined) {
        const files = `${count(result.unchecked.length, "file")}, such as ${show(result.unchecked[0])}`;
        warn(`This partial clone has too little to check ${files}, in full. Widen the checkout, or leave that to CI.`);
      }
      const hasTooManyWarnings = countSeverity(result.reports, "warning") > maxWarnings;
      if (hasTooManyWarnings) warn(`There are more warnings than --max-warnings ${maxWarnings} allows.`);
      if (result.hasSetupErrors) process.exitCode = EXIT.failed;
      else if (hasTooManyWarnings || countSeverity(result.reports, "error") > 0) process.exitCode = EXIT.findings;
    });
};
