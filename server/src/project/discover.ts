import { dirname, sep } from "node:path";
import ignore from "ignore";
import { once } from "../base/collections";
import { LIMITS } from "../base/limits";
import type { Steps } from "../base/steps";
import { attempt, readText, Unreadable, type Files } from "../io/files";
import { ancestors, isJsonFile, isSkippedFolder, relativePath } from "../io/paths";
import { CONFIG_FILE, type Config } from "../model/config/config";

export interface Discovery {
  /** The real paths of the JSON files, each once, in a fixed order. */
  files: string[];
  /** Folders that could not be listed, so that what they hold goes unchecked. */
  unreadable: { folder: string; reason: string }[];
}

/** What one `.gitignore` or configuration says of a path: skip it, keep it after all, or nothing. */
type Filter = (path: string, isFolder: boolean) => boolean | undefined;

/** The configuration is apart, since only the nearest counts and no `.gitignore` can overrule it. */
interface Filters {
  git: Filter[];
  config?: Filter;
  /** As in git, no `.gitignore` hides what is tracked. */
  isTracked?: (realPath: string) => boolean;
}

export class Finder {
  constructor(
    private readonly files: Files,
    private readonly configAt: (folder: string) => Config,
  ) {}

  /** The filters in force inside `folder`, given those around it. */
  private enter(folder: string, outer: Filters, has: (name: string) => boolean): Filters {
    const filters = { ...outer };
    if (has(".git")) {
      const tracked = once(() => this.files.trackedIn(this.files.realPath(folder)));
      filters.git = [];
      filters.isTracked = (path) => tracked()(path);
    }
    const patterns =
      has(".gitignore") && attempt(() => readText(this.files, `${folder}${sep}.gitignore`, LIMITS.overlayBytes));
    if (typeof patterns === "string") {
      const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
      const filter: Filter = (path, isFolder) => {
        const { ignored, unignored } = rules.test(relativePath(folder, path) + (isFolder ? "/" : ""));
        return ignored || (unignored ? false : undefined);
      };
      filters.git = [filter, ...filters.git];
    }
    if (has(CONFIG_FILE)) {
      const { isIgnored } = this.configAt(folder);
      filters.config = (path) => isIgnored(relativePath(folder, path));
    }
    return filters;
  }

  /** The filters that the folders above `folder` put on it. */
  private filtersAbove(folder: string): Filters {
    const enter = (outer: Filters, each: string) =>
      this.enter(each, outer, (name) => this.files.stat(each + sep + name) !== undefined);
    return ancestors(folder).slice(1).reduceRight(enter, { git: [] });
  }

  private static skips({ git, config, isTracked }: Filters, path: string, isFolder: boolean, real = path): boolean {
    if (config?.(path, isFolder)) return true;
    for (const filter of git) {
      const verdict = filter(path, isFolder);
      if (verdict !== undefined) return verdict && !isTracked?.(real);
    }
    return false;
  }

  /** Whether a walk from `root` would pass over `file`. */
  isSkipped(root: string, file: string): boolean {
    const folders = relativePath(root, file).split("/").slice(0, -1);
    return folders.some(isSkippedFolder) || Finder.skips(this.filtersAbove(file), file, false);
  }

  /** Walks folders. The user named them, so ignore rules do not hide a folder itself, nor everything inside one that they match. */
  *discover(roots: readonly string[]): Steps<Discovery> {
    const found = new Set<string>();
    const visited = new Set<string>();
    const unreadable: Discovery["unreadable"] = [];
    const pending = roots.toReversed().map((root) => {
      const folder = this.files.realPath(root);
      const above = this.filtersAbove(folder);
      const isIgnored = dirname(folder) !== folder && Finder.skips({ ...above, isTracked: undefined }, folder, true);
      return { folder, real: folder, outer: isIgnored ? { git: [], isTracked: above.isTracked } : above };
    });

    for (let next; (next = pending.pop());) {
      // `folder` is the way by which the walk came, to which ignore rules apply. `real` stops cycles.
      const { folder, real, outer } = next;
      if (visited.has(real)) continue;
      visited.add(real);
      const entries = attempt(() => this.files.list(real));
      if (entries instanceof Unreadable) {
        unreadable.push({ folder: real, reason: entries.message });
        continue;
      }
      const filters = this.enter(folder, outer, (wanted) => entries.some(({ name }) => name === wanted));
      const [prefix, realPrefix] = [folder, real].map((each) => (each.endsWith(sep) ? each : each + sep)) as [
        string,
        string,
      ];

      for (const [position, { name, kind }] of entries.entries()) {
        const target = kind === "link" ? this.files.realPath(realPrefix + name) : realPrefix + name;
        const isFolder = kind === "folder" || (kind === "link" && this.files.stat(target)?.kind === "folder");
        if (isFolder ? isSkippedFolder(name) : !isJsonFile(name)) continue;
        if (Finder.skips(filters, prefix + name, isFolder, realPrefix + name)) continue;
        // A link to a folder above would take the walk out of the repository, and back into it.
        if (!isFolder) found.add(target);
        else if (kind !== "link" || !ancestors(real).includes(target))
          pending.push({ folder: prefix + name, real: target, outer: filters });
        if (position % 256 === 0) yield;
      }
    }
    return { files: [...found].sort(), unreadable };
  }
}
