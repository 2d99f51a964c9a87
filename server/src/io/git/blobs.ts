import { createHash } from "node:crypto";
import { closeSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { LIMITS, tooLarge } from "../../base/limits";
import { disk } from "../disk";
import { Unreadable, attempt } from "../files";
import { isJsonFile, isJsonLines } from "../paths";
import { MODE, type GitEntry } from "./listing";
import { git, gitLine, tryGit } from "./run";

const MOST_READ_AHEAD = 1024;
const BATCH_BYTES = LIMITS.episodeBytes + 1024;
const HELD_BYTES = 2 * BATCH_BYTES;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n.*?^oid sha256:(\w\w)(\w\w)(\w{60})$/ms;
const LFS_POINTER_BYTES = 1024;

/** The id that git gives to `bytes`, in the hash function of the id `like`. */
export const blobId = (bytes: Uint8Array, like: string): string =>
  createHash(like.length === 40 ? "sha1" : "sha256")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");

/** The content of entries. Starting git is slow, so it is avoided, or asked for many at once. */
export class Blobs {
  private readonly held = new Map<string, Buffer>();
  private heldBytes = 0;
  private readAhead = 1;
  private readonly files = new Map<string, string>();
  private lfsStore: string | undefined;
  /** The ids of all objects that are here. They are listed only once one has been missed. */
  private present: Set<string> | undefined;
  /** The paths that were asked for, and whose content a partial clone has not downloaded. */
  readonly unfetched = new Set<string>();

  constructor(
    private readonly top: string,
    /** The entries that are likely to be read after the one at `path`. */
    private readonly following: (path: string) => Iterable<GitEntry>,
  ) {}

  read(entry: GitEntry, limit: number): Uint8Array {
    const bytes = this.held.get(entry.id) ?? this.fromWorkingCopy(entry, limit) ?? this.fetch(entry);
    if (!bytes || bytes.length > limit) throw new Unreadable(tooLarge(limit));
    const stored = this.inLfs(entry, bytes);
    return stored === undefined ? bytes : disk.read(stored, limit);
  }

  /** A file on disk with the entry's content, for one that is too large to hold. */
  fileOf(entry: GitEntry): string {
    let file = this.files.get(entry.id);
    if (file === undefined) {
      file = this.unmodifiedCopy(entry) ?? this.extract(entry);
      this.files.set(entry.id, (file = this.inLfs(entry, disk.readRange(file, 0, LFS_POINTER_BYTES)) ?? file));
    }
    return file;
  }

  /** Most files are on disk just as git has them, and the hash proves it. */
  private fromWorkingCopy({ path, id }: GitEntry, limit: number): Uint8Array | undefined {
    const bytes = attempt(() => disk.read(join(this.top, path), limit));
    return bytes instanceof Unreadable || blobId(bytes, id) !== id ? undefined : bytes;
  }

  /** Git knows without reading the file. Any tag but a lone H means that it differs, or that git does not look. */
  private unmodifiedCopy({ path, mode, id }: GitEntry): string | undefined {
    const state = gitLine(this.top, "ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--", path);
    return state === `H ${mode} ${id} 0\t${path}\0` ? join(this.top, path) : undefined;
  }

  /** Also takes the entries that follow, twice as many each time. Undefined for a blob that is past every limit. */
  private fetch(wanted: GitEntry): Buffer | undefined {
    if (this.present) this.requirePresent(wanted);
    const ids = new Set([wanted.id]);
    for (const { path, mode, id } of this.following(wanted.path)) {
      if (ids.size >= this.readAhead) break;
      const isLikely = mode === MODE.link || (isJsonFile(path) && !isJsonLines(path));
      if (isLikely && !this.held.has(id) && (this.present?.has(id) ?? true)) ids.add(id);
    }
    this.readAhead = Math.min(2 * this.readAhead, MOST_READ_AHEAD);
    const output = (this.present ? git : tryGit)(this.top, ["cat-file", "--batch", "--buffer"], {
      input: `${[...ids].join("\n")}\n`,
      maxBuffer: BATCH_BYTES,
    });
    // Some versions of git call an absent object missing, and others give up the whole batch.
    if (!output || (!this.present && output.toString("latin1", 0, wanted.id.length + 8).endsWith("missing"))) {
      this.requirePresent(wanted);
      return this.fetch(wanted);
    }

    this.makeRoom(output.length);
    for (let at = 0, end; (end = output.indexOf("\n", at)) !== -1;) {
      const [id = "", , size] = output.toString("latin1", at, end).split(" ");
      at = end + 1;
      if (size === undefined) continue;
      if (at + Number(size) > output.length) break;
      this.held.set(id, output.subarray(at, at + Number(size)));
      this.heldBytes += Number(size);
      at += Number(size) + 1;
    }
    return this.held.get(wanted.id);
  }

  private requirePresent({ path, id }: GitEntry): void {
    this.present ??= new Set(
      gitLine(this.top, "cat-file", "--batch-check=%(objectname)", "--batch-all-objects", "--unordered").split("\n"),
    );
    if (this.present.has(id)) return;
    this.unfetched.add(path);
    throw new Unreadable("is not among the objects of this clone");
  }

  private makeRoom(bytes: number): void {
    for (const [id, { length }] of this.held) {
      if (this.heldBytes + bytes <= HELD_BYTES) return;
      this.held.delete(id);
      this.heldBytes -= length;
    }
  }

  private extract(entry: GitEntry): string {
    const { id } = entry;
    if (this.present || !tryGit(this.top, ["cat-file", "-e", id])) this.requirePresent(entry);
    const folder = mkdtempSync(join(tmpdir(), "secbench-"));
    process.setMaxListeners(0).once("exit", () => rmSync(folder, { recursive: true, force: true }));
    const descriptor = openSync(join(folder, id), "w");
    try {
      git(this.top, ["cat-file", "blob", id], { stdio: ["ignore", descriptor, "pipe"] });
    } finally {
      closeSync(descriptor);
    }
    return join(folder, id);
  }

  /** Where the content is, if `bytes` only point to it. Git LFS itself is not asked, as it would download. */
  private inLfs(entry: GitEntry, bytes: Uint8Array): string | undefined {
    const pointer = bytes.length < LFS_POINTER_BYTES && LFS_POINTER.exec(Buffer.from(bytes).toString("latin1"));
    if (!pointer) return undefined;
    const [, first = "", second = "", rest = ""] = pointer;
    this.lfsStore ??= resolve(this.top, gitLine(this.top, "rev-parse", "--git-common-dir"), "lfs", "objects");
    const stored = join(this.lfsStore, first, second, first + second + rest);
    if (disk.stat(stored)) return stored;
    const copy = this.fromWorkingCopy(entry, LFS_POINTER_BYTES) ? undefined : this.unmodifiedCopy(entry);
    if (copy === undefined) throw new Unreadable("is in Git LFS, and its content is not here. Run `git lfs pull`");
    return copy;
  }
}
