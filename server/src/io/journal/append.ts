import { appendFileSync, closeSync, openSync, statSync, truncateSync } from "node:fs";
import { lock } from "proper-lockfile";
import { InputError } from "../../base/errors";
import { messageOf } from "../../base/wording";
import { printableJson } from "../../output/terminal";
import { disk } from "../disk";
import { scanLineStarts } from "../json-lines";
import { finishInSlices } from "../../base/steps";
import { createFile } from "../write";
import { parseLine } from "./read";

/** A killed writer leaves its lock behind, which the next one takes over after this long. */
const STALE_MS = 3000;
const POLL_MS = 200;

export interface Journal<Kept> {
  /** What `read` made of the lines that were there. */
  kept: Kept;
  /** The line is with the operating system when this returns, so killing the process cannot lose it. */
  append: (value: unknown) => void;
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

/**
 * Opens a JSON-lines file for one writer at a time, creating it if need be. `read` sees it under the lock and before
 * any change, and refuses a file that is not its own by throwing.
 */
export async function openJournal<Kept>(path: string, read: () => Kept | Promise<Kept>): Promise<Journal<Kept>> {
  const unwritable = (error: unknown) =>
    error instanceof InputError ? error : new InputError(`${path} cannot be written: ${messageOf(error)}`);
  if (!createFile(path, "") && disk.stat(path)?.kind !== "file") throw unwritable("it is not a regular file.");

  let lost: Error | undefined;
  const release = await lock(path, {
    stale: STALE_MS,
    retries: { retries: (2 * STALE_MS) / POLL_MS, factor: 1, minTimeout: POLL_MS },
    onCompromised: (error) => (lost = error),
  }).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw unwritable(error);
    throw new InputError(`${path} is being written by another run. Give each run or shard a file of its own.`);
  });

  try {
    const kept = await read();
    await repairEnd(path);
    const descriptor = openSync(path, "a");
    return {
      kept,
      append(value) {
        try {
          if (lost) throw new Error("its lock was lost, perhaps to another run.");
          appendFileSync(descriptor, `${printableJson(value)}\n`);
        } catch (error) {
          throw unwritable(error);
        }
      },
      async close() {
        closeSync(descriptor);
        if (!lost) await release();
      },
    };
  } catch (error) {
    await release();
    throw unwritable(error);
  }
}
