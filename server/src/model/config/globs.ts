import picomatch from "picomatch/posix";

/** As in `.gitignore`, a glob also covers what lies inside a folder it matches, and one without a slash matches at any depth. */
export function matchGlobs(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matchers = globs.map((written) => {
    const excludes = !written.startsWith("!");
    const glob = written
      .slice(excludes ? 0 : 1)
      .replaceAll("\\", "/")
      .replace(/\/+$/, "");
    const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") || "**" : `**/${glob}`;
    return { excludes, matches: picomatch([anchored, `${anchored}/**`], { dot: true }) };
  });
  return (path) => matchers.findLast(({ matches }) => matches(path))?.excludes ?? false;
}
