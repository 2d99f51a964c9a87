import { isUtf8 } from "node:buffer";
import { LIMITS } from "../base/limits";
import { attempt, isWideText, Unreadable, type Files } from "./files";

/** Whether a file is stored as UTF-16, Latin-1 or the like. Of one past the limit only the start is looked at. */
export function hasOtherEncoding(files: Files, path: string): boolean {
  const bytes = attempt(() => files.readRange(path, 0, LIMITS.episodeBytes));
  if (bytes instanceof Unreadable) return false;
  return isWideText(bytes) || (bytes.length < LIMITS.episodeBytes && !isUtf8(bytes));
}
