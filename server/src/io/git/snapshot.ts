import { basename, dirname, join, resolve } from "node:path";
import { once } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { disk } from "../disk";
import { Unreadable, attempt, notFound, type FileInfo, type Files, type FolderEntry } from "../files";
import { ancestors, isInside, isJsonLines, relativePath } from "../paths";
import { blobId, Blobs } from "./blobs";
import { ATTRIBUTES_FILE, attributesIn, checkedOut, mayConvert } from "./conversions";
import { MODE, type GitEntry, type Listing } from "./listing";

/** What a path leads to. `path` has no links left in it. */
type Destination = { path: string } & (
  { is: "file"; entry: GitEntry } | { is: "folder" | "external" | "absent" | "loop" }
);

/** Data that git does not keep, and that is read from disk. Paths are git's. */
export interface ExternalData {
  has: (path: string) => boolean;
  /** The names in a folder that are external, or hold something that is. */
  namesIn: (folder: string) => Iterable<string>;
}

export interface SnapshotOptions {
  top: string;
  listing: Listing;
  /** What is listed, unless that is the index. */
  commit?: string;
  external: ExternalData;
  /** Whether an empty file is listed, yet no part of the snapshot. */
  isPlaceholder?: (path: string) => boolean;
  /** The listing says which files there are, and the working tree what they hold. */
  readsWorkingTree?: boolean;
}

const FOLDER: FileInfo = { kind: "folder", stamp: "", isSettled: false };
const NO_FILE = {
  folder: "is not a regular file",
  loop: "is a symbolic link that leads back to itself",
};

/** The files of git's index or of a commit, as a fresh checkout would have them, beside the external data. */
export class Snapshot implements Files {
  private readonly places = new Map<string, Destination>();
  private readonly blobs: Blobs;
  /** The id of an empty file. */
  private readonly emptyId = once(() => blobId(new Uint8Array(), this.options.listing.from("").next().value?.id ?? ""));
  private readonly placeholders = once(() => {
    const empty = this.options.listing.withId(this.emptyId());
    return new Set(empty.filter((entry) => this.isPlaceholder(entry)).map(({ path }) => path));
  });
  private readonly attributes = once(() => {
    const { top, listing, commit } = this.options;
    const converts = listing.named(ATTRIBUTES_FILE).some((entry) => {
      const bytes = attempt(() => this.blobs.read(entry, LIMITS.overlayBytes));
      return !(bytes instanceof Unreadable) && mayConvert(bytes);
    });
    return converts ? attributesIn(top, listing, commit) : undefined;
  });

  constructor(private readonly options: SnapshotOptions) {
    this.blobs = new Blobs(options.top, (path) => options.listing.from(path));
  }

  /** Whether a file lies in the work tree, and neither this repository nor a submodule keeps it. */
  isUntracked(path: string): boolean {
    const { top, listing } = this.options;
    if (this.locate(path).is !== "external" || !isInside(top, path)) return false;
    return !ancestors(path).some((each) => listing.get(relativePath(top, each))?.mode === MODE.submodule);
  }

  /** Whether reading `path` has failed, as a partial clone lacks it or a link on the way to it. */
  isUnfetched(path: string): boolean {
    const { unfetched } = this.blobs;
    return (
      unfetched.size > 0 &&
      ancestors(this.locate(path).path).some((each) => unfetched.has(relativePath(this.options.top, each)))
    );
  }

  get hasUnfetched(): boolean {
    return this.blobs.unfetched.size > 0;
  }

  /** The tracked files with this name. */
  named(name: string): string[] {
    return this.options.listing.named(name).map(({ path }) => join(this.options.top, path));
  }

  /** Where the tracked links lead, whether or not something is there. */
  linkTargets(): string[] {
    return this.options.listing.links().map(({ path }) => this.locate(join(this.options.top, path)).path);
  }

  trackedIn(folder: string): ReturnType<Files["trackedIn"]> {
    const { top, listing } = this.options;
    return folder === top ? (path) => listing.holds(relativePath(top, path)) : disk.trackedIn(folder);
  }

  stat(path: string): FileInfo | undefined {
    const place = this.locate(path);
    if (place.is === "absent") return undefined;
    if (place.is === "folder") return FOLDER;
    if (place.is === "loop") return { ...FOLDER, kind: "other" };
    if (place.is !== "file" || this.isReadFromDisk(place.path)) return disk.stat(place.path);
    // With the stamp that it has on disk, a large file shares its cached hashes with other runs.
    if (isJsonLines(place.path) && attempt(() => this.blobs.fileOf(place.entry)) === place.path)
      return disk.stat(place.path);
    return { kind: "file", stamp: `git:${place.entry.id}`, isSettled: true };
  }

  read(path: string, limit: number): Uint8Array {
    const source = this.sourceOf(path);
    if (typeof source === "string") return disk.read(source, limit);
    const [blob, attributes] = [this.blobs.read(source, limit), this.attributes()?.get(source.path)];
    return attributes ? checkedOut(source, blob, attributes) : blob;
  }

  readRange(path: string, start: number, length: number): Uint8Array {
    const source = this.sourceOf(path);
    return disk.readRange(typeof source === "string" ? source : this.blobs.fileOf(source), start, length);
  }

  list(folder: string): FolderEntry[] {
    const { top, listing, external } = this.options;
    const place = this.locate(folder);
    if (place.is === "external") return disk.list(place.path);
    if (place.is !== "folder") throw notFound(folder);

    const way = relativePath(top, place.path);
    const prefix = way && `${way}/`;
    const placeholders = this.placeholders();
    const kinds = new Map<string, FolderEntry["kind"]>();
    // Each is then looked up like a link, which tells what it is.
    for (const name of external.namesIn(way)) kinds.set(name, "link");
    if (place.path === top) kinds.set(".git", "folder");
    for (const { name, mode } of listing.childrenOf(prefix)) {
      if (mode === undefined || mode === MODE.submodule) kinds.set(name, "folder");
      else if (placeholders.size === 0 || !placeholders.has(prefix + name))
        kinds.set(name, mode === MODE.link ? "link" : "file");
    }
    return Array.from(kinds, ([name, kind]) => ({ name, kind }));
  }

  realPath(path: string): string {
    const place = this.locate(path);
    return place.is === "absent" || place.is === "loop" ? path : place.path;
  }

  private isPlaceholder({ id, path }: GitEntry): boolean {
    return id === this.emptyId() && this.options.isPlaceholder?.(path) === true;
  }

  /** A sparse checkout leaves tracked files out of the working tree. */
  private isReadFromDisk(path: string): boolean {
    return this.options.readsWorkingTree === true && disk.stat(path) !== undefined;
  }

  private sourceOf(path: string): GitEntry | string {
    const place = this.locate(path);
    if (place.is === "file") return this.isReadFromDisk(place.path) ? place.path : place.entry;
    if (place.is === "external") return place.path;
    throw place.is === "absent" ? notFound(path) : new Unreadable(NO_FILE[place.is]);
  }

  private locate(path: string): Destination {
    let place = this.places.get(path);
    if (!place) {
      // What a link finds here while it is being followed.
      this.places.set(path, { is: "loop", path });
      this.places.set(path, (place = this.step(path)));
    }
    return place;
  }

  private step(written: string): Destination {
    const { top } = this.options;
    if (written === top) return { is: "folder", path: top };
    if (written === dirname(written)) return { is: "external", path: written };
    const parent = this.locate(dirname(written));
    const path = join(parent.path, basename(written));
    if (parent.is === "folder") return this.lookUp(path);
    if (parent.is === "external") return this.onDisk(path);
    return { is: parent.is === "loop" ? "loop" : "absent", path };
  }

  /** An external link may lead back among the tracked files. */
  private onDisk(path: string): Destination {
    const real = disk.realPath(path);
    const leadsBack = real === this.options.top || (real !== path && isInside(this.options.top, real));
    return leadsBack ? this.locate(real) : { is: "external", path: real };
  }

  private lookUp(path: string): Destination {
    const { top, listing, external } = this.options;
    const way = relativePath(top, path);
    const entry = listing.get(way);
    if (entry?.mode === MODE.submodule || way === ".git") return { is: "external", path };
    if (entry?.mode === MODE.link) {
      const target = attempt(() => this.blobs.read(entry, LIMITS.overlayBytes));
      if (!(target instanceof Unreadable)) return this.locate(resolve(dirname(path), Buffer.from(target).toString()));
    }
    if (entry) return this.isPlaceholder(entry) ? { is: "absent", path } : { is: "file", path, entry };
    if (listing.hasFolder(way)) return { is: "folder", path };
    if (!disk.stat(path)) return { is: "absent", path };
    if (external.has(way)) return this.onDisk(path);
    return { is: [...external.namesIn(way)].length > 0 ? "folder" : "absent", path };
  }
}
