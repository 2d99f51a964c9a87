import { posix } from "node:path";

export const MODE = { link: "120000", submodule: "160000" };

export interface GitEntry {
  /** From the top of the work tree, with forward slashes. */
  path: string;
  mode: string;
  /** The id of the blob. */
  id: string;
}

const isAscii = (text: string) => /^[ -~]*$/.test(text);

/** One character a byte, so that strings compare as git sorts. */
const toBytes = (path: string) => (isAscii(path) ? path : Buffer.from(path).toString("latin1"));
const fromBytes = (bytes: string) => (isAscii(bytes) ? bytes : Buffer.from(bytes, "latin1").toString());

/** `ls-files --stage` prints "mode id stage", and `ls-tree` "mode type id". */
const ID = /[\da-f]{40,}/;
const MODE_LENGTH = 6;

/** The files of the index or of a commit. Git prints them sorted, so they are searched in place rather than parsed. */
export class Listing {
  private readonly text: string;

  constructor(output: Buffer) {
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

  /** What lies directly in a folder, given as "" or with a closing slash. A folder in it has no mode. */
  childrenOf(prefix: string): { name: string; mode?: string }[] {
    const [{ text }, way] = [this, toBytes(prefix)];
    const children: ReturnType<Listing["childrenOf"]> = [];
    for (let next = this.seek(way); next < text.length;) {
      const [start, path, end] = [next, text.indexOf("\t", next) + 1, text.indexOf("\0", next)];
      if (!text.startsWith(way, path)) break;
      const rest = text.slice(path + way.length, end);
      const slash = rest.indexOf("/");
      const name = slash === -1 ? rest : rest.slice(0, slash);
      const mode = slash === -1 ? text.slice(start, start + MODE_LENGTH) : undefined;
      children.push({ name: fromBytes(name), mode });
      // "0" follows "/", so this leaps over all that the folder holds.
      next = slash === -1 ? end + 1 : this.seek(`${way}${name}0`);
    }
    return children;
  }

  hasFolder(path: string): boolean {
    return this.from(`${path}/`).next().value?.path.startsWith(`${path}/`) ?? false;
  }

  /** Whether `path` is an entry, or a folder with entries. */
  holds(path: string): boolean {
    return this.get(path) !== undefined || this.hasFolder(path);
  }

  /** The entries with this file name, in any folder. */
  named(name: string): GitEntry[] {
    return this.containing(`${toBytes(name)}\0`).filter(({ path }) => posix.basename(path) === name);
  }

  withId(id: string): GitEntry[] {
    return this.containing(id).filter((entry) => entry.id === id);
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
    const tab = this.text.indexOf("\t", start);
    const head = this.text.slice(start, tab);
    return {
      path: fromBytes(this.text.slice(tab + 1, end)),
      mode: head.slice(0, MODE_LENGTH),
      id: ID.exec(head)?.[0] ?? "",
    };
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
