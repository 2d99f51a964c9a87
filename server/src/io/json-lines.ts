import { LIMITS, tooLarge } from "../base/limits";
import type { Steps } from "../base/steps";
import { Unreadable, type Files } from "./files";

const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

/** Where each line starts, and lastly where one more would. Only a chunk of the file is held at a time. */
export function* scanLineStarts(files: Files, path: string): Steps<number[]> {
  const starts = [0];
  let position = 0;
  for (let chunk; (chunk = files.readRange(path, position, CHUNK_BYTES)).length > 0; position += chunk.length) {
    for (let at = chunk.indexOf(NEWLINE); at !== -1; at = chunk.indexOf(NEWLINE, at + 1))
      starts.push(position + at + 1);
    yield;
  }
  if (starts.at(-1) !== position) starts.push(position + 1);
  return starts;
}

export const lineCount = (starts: readonly number[]): number => starts.length - 1;

/** The bytes of a line, counted from 1, without its line break. Undefined for a blank line, or one that is not there. */
export function readLine(files: Files, path: string, starts: readonly number[], line: number): Uint8Array | undefined {
  const [start, next] = [starts[line - 1], starts[line]];
  if (start === undefined || next === undefined) return undefined;
  if (next - 1 - start > LIMITS.episodeBytes) throw new Unreadable(tooLarge(LIMITS.episodeBytes));
  const bytes = files.readRange(path, start, next - 1 - start);
  if (bytes.every((byte) => byte === 0x20 || byte === 0x09 || byte === 0x0d)) return undefined;
  return bytes.at(-1) === 0x0d ? bytes.subarray(0, -1) : bytes;
}
