import { appendFileSync, closeSync, fstatSync, openSync, statSync, truncateSync } from "node:fs";
import { lock } from "proper-lockfile";
import { InputError } from "../base/errors";
import { printableJson } from "../base/printable";
import { finishInSlices, type Steps } from "../base/steps";
import { disk } from "./disk";
import type { Files } from "./files";
import { lineCount, scanLineStarts } from "./json-lines";
import { createFile, unwritable } from "./write";

/** One line of a JSON-lines file that is only ever appended to. */
export interface JournalLine {
  /** Counts from 1. */
  line: number;
  /** Undefined for what is not JSON. */
  value: unknown;
  /** No line break follows, so a writer may have been stopped in the middle of it. */
  isOpen: boolean;
  /** Reads the line once more, for callers that keep only a part of it. */
  reread: () => unknown;
}

const utf8 = new TextDecoder();

function parseLine(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch {
    return undefined;
  }
}

/** Whether a file starts with `prefix`, or with as much of it as a stopped writer got out. */
export function startsLike(files: Files, path: string, prefix: string): boolean {
  const bytes = files.readRange(path, 0, 2 * prefix.length);
  const start = utf8.decode(bytes).replace(/\s/g, "");
  return start.startsWith(prefix) || (prefix.startsWith(start) && bytes.length <= prefix.length);
}

/** Made apart from the reading loop, so that it keeps no chunk alive. */
const rereader = (files: Files, path: string, start: number, end: number) => () =>
  parseLine(files.readRange(path, start, end - start));

const CHUNK_BYTES = 256 * 1024;

/** Hands `visit` each line that is not blank. Only a chunk of the file is held at a time. */
export function* readJournal(files: Files, path: string, visit: (line: JournalLine) => void): Steps<void> {
  const starts = yield* scanLineStarts(files, path);
  let [chunk, chunkStart]: [Uint8Array, number] = [new Uint8Array(), 0];
  for (let line = 1; line <= lineCount(starts); line++) {
    const [start = 0, next = 0] = [starts[line - 1], starts[line]];
    if (next > chunkStart + chunk.length)
      [chunk, chunkStart] = [files.readRange(path, start, Math.max(CHUNK_BYTES, next - start)), start];
    const bytes = chunk.subarray(start - chunkStart, next - chunkStart);
    if (bytes.some((byte) => byte > 0x20))
      visit({
        line,
        value: parseLine(bytes),
        isOpen: bytes.at(-1) !== 0x0a,
        reread: rereader(files, path, start, next),
      });
    yield;
  }
}

export const lineOf = (value: unknown): string => `${printableJson(value)}\n`;

/** A killed writer leaves its lock behind, which the next one takes over after this long. */
const STALE_MS = 3000;
const POLL_MS = 200;

export interface Journal<Kept> {
  /** What `read` made of the lines that were there. */
  kept: Kept;
  /** The line is with the operating system when this returns, so killing the process cannot lose it. */
  append: (value: unknown) => void;
  /** The same for what `lineOf` has made of a value, perhaps on another thread. */
  appendLine: (line: string) => void;
  close: () => Promise<void>;
}

/** Drops a last line that a killed writer left incomplete, and ends one that only lacks its line break. */
async function repairEnd(path: string): Promise<void> {
  const { size } = statSync(path);
  if (size === 0 || disk.readRange(path, size - 1, 1)[0] === 0x0a) return;
  const start = (await finishInSlices(scanLineStarts(disk, path))).at(-2) ?? 0;
  if (parseLine(disk.readRange(path, start, size - start)) === undefined) truncateSync(path, start);
  else appendFileSync(path, "\n");
}

/** A disk that fills up keeps a part of the line, which the next line would be joined to. */
function appendWhole(path: string, descriptor: number, line: string): void {
  const { size } = fstatSync(descriptor);
  try {
    appendFileSync(descriptor, line);
  } catch (error) {
    truncateSync(path, size);
    throw error;
  }
}

/**
 * Opens a JSON-lines file for one writer at a time, creating it if need be. `read` sees it under the lock and before
 * any change, and refuses a file that is not its own by throwing.
 */
export async function openJournal<Kept>(path: string, read: () => Kept | Promise<Kept>): Promise<Journal<Kept>> {
  if (!createFile(path, "") && disk.stat(path)?.kind !== "file") throw unwritable(path, "it is not a regular file.");

  let lost: Error | undefined;
  const release = await lock(path, {
    stale: STALE_MS,
    retries: { retries: (2 * STALE_MS) / POLL_MS, factor: 1, minTimeout: POLL_MS },
    onCompromised: (error) => (lost = error),
  }).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw unwritable(path, error);
    throw new InputError(`${path} is being written by another run. Give each run or shard a file of its own.`);
  });

  try {
    const kept = await read();
    await repairEnd(path);
    const descriptor = openSync(path, "a");
    const appendLine = (line: string) => {
      try {
        if (lost) throw new Error("its lock was lost, perhaps to another run.");
        appendWhole(path, descriptor, line);
      } catch (error) {
        throw unwritable(path, error);
      }
    };
    return {
      kept,
      append: (value) => appendLine(lineOf(value)),
      appendLine,
      async close() {
        closeSync(descriptor);
        if (!lost) await release();
      },
    };
  } catch (error) {
    await release();
    throw unwritable(path, error);
  }
}
