import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readSync,
  readdirSync,
  realpathSync,
  statSync,
  type Dirent,
  type Stats,
} from "node:fs";
import { tooLarge } from "../base/limits";
import { Inaccessible, notFound, Unreadable, type FileKind, type Files } from "./files";
import { trackedIn } from "./git/work-tree";

const CAUSES: Record<string, string> = {
  ELOOP: "is a symbolic link that leads back to itself",
  EISDIR: "is not a regular file",
  ESPIPE: "is not a regular file",
  ENXIO: "is not a regular file",
};

export function asUnreadable(path: string, error: unknown): Unreadable {
  if (error instanceof Unreadable) return error;
  const { code = "", message } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR") return notFound(path);
  const cause = CAUSES[code];
  if (cause) return new Unreadable(cause);
  return new Inaccessible(
    `cannot be read: ${code === "EACCES" || code === "EPERM" ? "permission is denied" : message}`,
  );
}

const kindOf = (entry: Dirent | Stats): FileKind =>
  entry.isFile() ? "file" : entry.isDirectory() ? "folder" : "other";

/** Clocks of file systems tick in milliseconds or, where times have no fraction, in up to two seconds. */
const hasSettled = ({ ctimeMs }: Stats) => Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2500 : 50);

function withFile<T>(path: string, use: (descriptor: number) => T): T {
  let descriptor: number | undefined;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return use((descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)));
  } catch (error) {
    throw asUnreadable(path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function sizeOf(descriptor: number): number {
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) throw new Unreadable("is not a regular file");
  return stats.size;
}

function readAt(descriptor: number, start: number, bytes: Buffer): Buffer {
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}

const firstBytes = Buffer.allocUnsafe(64 * 1024);

/** A small file needs no `fstat`: what is no regular file cannot be read at a position, or gives nothing or no end. */
function readWhole(descriptor: number, limit: number): Buffer {
  const length = readSync(descriptor, firstBytes, 0, firstBytes.length, 0);
  const isWhole = length > 0 && length < firstBytes.length;
  const size = isWhole ? length : sizeOf(descriptor);
  if (size > limit) throw new Unreadable(tooLarge(limit));
  const bytes = Buffer.allocUnsafe(size);
  if (!isWhole) return readAt(descriptor, 0, bytes);
  firstBytes.copy(bytes);
  return bytes;
}

export const disk: Files = {
  stat(path) {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      return (
        stats && {
          kind: kindOf(stats),

          stamp: `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`,
          isSettled: hasSettled(stats),
        }
      );
    } catch (error) {
      // Something is there, and reading it will say what is wrong.
      return (error as NodeJS.ErrnoException).code === "ENOTDIR"
        ? undefined
        : { kind: "other", stamp: "", isSettled: false };
    }
  },

  read: (path, limit) => withFile(path, (descriptor) => readWhole(descriptor, limit)),

  readRange: (path, start, length) =>
    withFile(path, (descriptor) =>
      readAt(descriptor, start, Buffer.allocUnsafe(Math.max(0, Math.min(length, sizeOf(descriptor) - start)))),
    ),

  list(folder) {
    try {
      return readdirSync(folder, { withFileTypes: true }).map((entry) => ({
        name: entry.name,
        kind: entry.isSymbolicLink() ? "link" : kindOf(entry),
      }));
    } catch (error) {
      throw asUnreadable(folder, error);
    }
  },

  realPath(path) {
    try {
      return realpathSync.native(path);
    } catch {
      return path;
    }
  },

  trackedIn,
};
