import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { sync as writeAtomically } from "write-file-atomic";
import { InputError, messageOf } from "../base/errors";

function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new InputError(`${path} cannot be written: ${messageOf(error)}`);
  }
}

/** Whole or not at all. Keeps the file's mode, and writes through a link. */
export function replaceFile(path: string, content: string | Buffer): void {
  writing(path, () => {
    // Renaming needs only the folder's permission, and would override a read-only file.
    if (existsSync(path)) accessSync(path, constants.W_OK);
    else mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, content, { fsync: false });
  });
}

/** Never overwrites. False if something is there already. */
export function createFile(path: string, content: string, mode?: number): boolean {
  return writing(path, () => {
    if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(path, content, { flag: "wx", mode });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
  });
}
