import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "../base/errors";
import { disk } from "./disk";

export const unwritable = (name: string, cause: unknown): InputError =>
  cause instanceof InputError ? cause : new InputError(`${name} cannot be written: ${messageOf(cause)}`);

function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw unwritable(path, error);
  }
}

/**
 * Writes a temporary file beside `path`, and hands it to `publish` only if it is whole. `writeFileSync` goes on after a
 * short write, and so meets the error of a full disk, which write-file-atomic does not.
 */
function viaTemporary<T>(
  path: string,
  content: string | Buffer,
  mode: number | undefined,
  publish: (temporary: string) => T,
): T {
  const folder = dirname(path);
  if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
  const temporary = join(folder, `.secbench-${randomUUID()}.tmp`);
  try {
    writeFileSync(temporary, content, { flag: "wx", mode });
    return publish(temporary);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function keepOwner(file: string, { uid, gid }: { uid: number; gid: number }): void {
  try {
    chownSync(file, uid, gid);
  } catch {
    // Only root may give a file away.
  }
}

/** Whole or not at all. Keeps the file's mode and owner, and writes through a link. */
export function replaceFile(path: string, content: string | Buffer): void {
  writing(path, () => {
    const target = disk.realPath(path);
    const old = statSync(target, { throwIfNoEntry: false });
    // Renaming needs only the folder's permission, and would override a read-only file.
    if (old) accessSync(target, constants.W_OK);
    viaTemporary(target, content, old?.mode, (temporary) => {
      if (old) {
        keepOwner(temporary, old);
        chmodSync(temporary, old.mode);
      }
      renameSync(temporary, target);
    });
  });
}

const isTaken = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Unlike renaming, linking fails where another process has just taken the name. Not every file system has links. */
function claimName(temporary: string, path: string): boolean {
  try {
    linkSync(temporary, path);
  } catch {
    if (isTaken(path)) return false;
    renameSync(temporary, path);
  }
  return true;
}

/** Whole or not at all, and never overwrites. False if something is there already. */
export const createFile = (path: string, content: string, mode?: number): boolean =>
  writing(path, () => !isTaken(path) && viaTemporary(path, content, mode, (temporary) => claimName(temporary, path)));
