import { join } from "node:path";
import { sha256 } from "../base/hash";
import type { Steps } from "../base/steps";
import { disk } from "../io/disk";
import { attempt, decode, type Files, type Unreadable } from "../io/files";
import { lineCount, readLine } from "../io/json-lines";
import { mapInSteps } from "../io/threads";
import { canonicalHash } from "../json/canonical";
import { parseDocument } from "../json/document";
import { isEpisode } from "../model/episode/episode";
import { mayHoldEpisode } from "../model/file-kind";

/** Enough of a hash to find an episode by, in a number. Whatever is found is then compared in full. */
export const hashKey = (hash: string): number => Number.parseInt(hash.slice(0, 13), 16);

/** The keys of an episode's two hashes; NaN twice for anything else. */
export function hashKeysOf(bytes: Uint8Array | Unreadable | undefined): number[] {
  const text = bytes instanceof Uint8Array && mayHoldEpisode(bytes) && attempt(() => decode(bytes));
  const value = typeof text === "string" ? parseDocument(text).value : undefined;
  return isEpisode(value) ? [canonicalHash(value), sha256(bytes as Uint8Array)].map(hashKey) : [NaN, NaN];
}

export interface LinesOfFile {
  file: string;
  starts: readonly number[];
}

/** What each thread does to a line. */
export const lineHasher =
  (files: Files, { file, starts }: LinesOfFile) =>
  (line: number): number[] =>
    hashKeysOf(attempt(() => readLine(files, file, starts, line)));

/** `hashKeysOf` each line, one after the other. */
export function* hashKeysOfLines(files: Files, source: LinesOfFile): Steps<number[]> {
  const lines = Array.from({ length: lineCount(source.starts) }, (_, index) => index + 1);
  // Other threads see only the disk: neither an editor's buffer nor git's index.
  const isOnDisk = files.stat(source.file)?.stamp === disk.stat(source.file)?.stamp;
  const script = isOnDisk ? join(__dirname, "hash-thread.js") : undefined;
  return (yield* mapInSteps(lines, lineHasher(files, source), script, source)).flat();
}
