import { join, resolve } from "node:path";
import { InputError } from "../base/errors";
import { ancestors, relativePath } from "./paths";

export type FileKind = "file" | "folder" | "other";

export interface FileInfo {
  kind: FileKind;
  /** Differs whenever the content may. */
  stamp: string;
  /** False while a further change could leave the stamp as it is. Nothing is cached on disk under such a stamp. */
  isSettled: boolean;
}

export interface FolderEntry {
  name: string;
  kind: FileKind | "link";
}

/**
 * Where files come from: the disk, git's index, or an editor's buffers in front of either. Paths are absolute.
 * Everything is synchronous, which for many small files is several times faster.
 */
export interface Files {
  /** Follows links. Undefined if nothing is there. */
  stat(path: string): FileInfo | undefined;
  /** Throws `Unreadable`, without reading, for what is no regular file or is larger than `limit`. */
  read(path: string, limit: number): Uint8Array;
  /** For files too large to hold. Gives fewer bytes at the end of the file. */
  readRange(path: string, start: number, length: number): Uint8Array;
  list(folder: string): FolderEntry[];
  /** The path without links; `path` itself if nothing is there. */
  realPath(path: string): string;
  /** Tells of a real path in the work tree at `top` whether git keeps it, or something in it. This may start git. */
  trackedIn(top: string): (path: string) => boolean;
}

/** `folder`, or the nearest one above it, that has an entry called `name`. */
export const folderHolding = (files: Files, folder: string, name: string): string | undefined =>
  ancestors(folder).find((each) => files.stat(join(each, name)));

/** The real path of something that need not exist: that of the nearest folder that does, and the way from there. */
export function realLocation(files: Files, path: string): string {
  const existing = ancestors(path).find((each) => files.stat(each)) ?? path;
  return resolve(files.realPath(existing), relativePath(existing, path));
}

/** Its message follows the file's name in a sentence: "is not a regular file". */
export class Unreadable extends InputError {}

/** Something is there, and not a byte of it can be seen, so it may be anything. */
export class Inaccessible extends Unreadable {}

/** Node lists a name that is not UTF-8 with this in it, and then finds nothing under that name. */
export const hasGarbledName = (path: string): boolean => path.includes("\ufffd");

export const notFound = (path: string): Unreadable =>
  hasGarbledName(path)
    ? new Inaccessible("cannot be opened, as its path is not UTF-8. Rename it")
    : new Unreadable("does not exist");

const asBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const LFS_POINTER = "version https://git-lfs.github.com/spec/";

export const IN_LFS = "is a Git LFS pointer in place of its content. Run `git lfs pull`";

export const isLfsPointer = (bytes: Uint8Array): boolean =>
  asBuffer(bytes).toString("latin1", 0, LFS_POINTER.length) === LFS_POINTER;

/** UTF-16 and UTF-32 pad the first character of any JSON with zeros. */
export const isWideText = (bytes: Uint8Array): boolean => bytes.subarray(0, 6).includes(0);

/** Whether `word`, which is ASCII, is in a text of any encoding. This tells whose a file is that `decode` refuses. */
export const mentions = (bytes: Uint8Array, word: string): boolean =>
  asBuffer(isWideText(bytes) ? bytes.filter((byte) => byte !== 0) : bytes).includes(word);

const utf8 = new TextDecoder("utf-8", { fatal: true });
export const NOT_TEXT =
  "is not UTF-8 text: it is binary, or in another encoding such as UTF-16 or Latin-1. Save it as UTF-8";

/** Drops a byte-order mark, as editors do, so that positions agree with theirs. */
export function decode(bytes: Uint8Array): string {
  if (isLfsPointer(bytes)) throw new Unreadable(IN_LFS);
  try {
    const text = utf8.decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {
    // Reported below, like text with NUL characters.
  }
  throw new Unreadable(NOT_TEXT);
}

export const readText = (files: Files, path: string, limit: number): string => decode(files.read(path, limit));

/** The result of `read`, or the reason why its file is unreadable. */
export function attempt<T>(read: () => T): T | Unreadable {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

/** What `read` gives. If its file is unreadable, the error says so of `name`. */
export function readNamed<T>(name: string, read: () => T): T {
  const result = attempt(read);
  if (result instanceof Unreadable) throw new InputError(`${name} ${result.message}.`);
  return result;
}
