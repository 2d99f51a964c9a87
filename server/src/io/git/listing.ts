import { posix } from "node:path";

export const MODE = { link: "120000", submodule: "160000" };

export interface GitEntry {
  /** From the top of the work tree, with forward slashes. */
  path: string;
  mode: string;
  /** The id of the blob. */
  id: string;
}

/** One character a byte, so that strings compare as git sorts. */
const toBytes = (path: string) => (/^[ -~]*$/.test(path) ? path : Buffer.from(path).toString("latin1"));

/** `ls-files --stage` prints "mode id stage", and `ls-tree` "mode type id". */
const RECORD = /^(\d+) (?:[a-z]+ )?([\da-f]{40,})[^\t]*\t(.*)$/s;

/** The files of the index or of a commit. Git prints them sorted, so they are searched in place rather than parsed. */
export class Listing {
  private readonly text: string;

  constructor(private readonly output: Buffer) {
    this.text = output.toString("latin1");
  }

  /** The entries in order, starting where `path` is or would be. */
  *from(path: string): Generator<GitEntry, undefined> {
    for (let start = this.seek(toBytes(path)); start < this.text.length;) {
      const end = this.text.indexOf("\0", start);
      yield this.entryAt(start, end);
      start = end + 1;
    }
  }

  get(path: string): GitEntry | undefined {
    const entry = this.from(path).next().value;
    return entry?.path === path ? entry : undefined;
  }

  /** Everything below a folder, given as "" or with a closing slash. */
  *below(prefix: string): Generator<GitEntry, undefined> {
    for (const entry of this.from(prefix)) {
      if (!entry.path.startsWith(prefix)) return;
      yield entry;
    }
  }

  /** Whether `path` is an entry, or a folder with entries. */
  holds(path: string): boolean {
    return this.get(path) !== undefined || !this.below(`${path}/`).next().done;
  }

  /** The entries with this file name, in any folder. */
  named(name: string): GitEntry[] {
    return this.containing(`${toBytes(name)}\0`).filter(({ path }) => posix.basename(path) === name);
  }

  links(): GitEntry[] {
    return this.containing(`${MODE.link} `).filter(({ mode }) => mode === MODE.link);
  }

  private containing(part: string): GitEntry[] {
    const { text } = this;
    const entries: GitEntry[] = [];
    for (let at = text.indexOf(part), end; at !== -1; at = text.indexOf(part, end + 1))
      entries.push(this.entryAt(text.lastIndexOf("\0", at) + 1, (end = text.indexOf("\0", at))));
    return entries;
  }

  private entryAt(start: number, end: number): GitEntry {
    const [, mode = "", id = "", path = ""] = RECORD.exec(this.output.toString("utf8", start, end)) ?? [];
    return { path, mode, id };
  }

  private seek(path: string): number {
    const { text } = this;
    let [low, high] = [0, text.length];
    while (low < high) {
      const start = text.lastIndexOf("\0", ((low + high) >> 1) - 1) + 1;
      const end = text.indexOf("\0", start);
      if (text.slice(text.indexOf("\t", start) + 1, end) < path) low = end + 1;
      else high = start;
    }
    return low;
  }
}
