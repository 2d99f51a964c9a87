import expandBraces from "brace-expansion";
import ignore from "ignore";

/** Backslashes and a leading `./` are paths as people type them; `#` would start a comment. */
const asGitPattern = (glob: string) =>
  glob
    .replace(/^\.?\/*$/, "**")
    .replace(/^\.\//, "/")
    .replace(/^#/, "\\#");

/**
 * Globs as in `.gitignore`, and with braces. Each has a matcher of its own, because git would not let `!` take a file
 * back from a folder that an earlier glob has matched.
 */
export function matchGlobs(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matchers = globs.map((written) => {
    const excludes = !written.startsWith("!");
    const patterns = expandBraces(written.slice(excludes ? 0 : 1).replaceAll("\\", "/")).map(asGitPattern);
    return { excludes, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns) };
  });
  return (path) => matchers.findLast(({ rules }) => rules.ignores(path))?.excludes ?? false;
}
