import type { Files } from "../files";
import { lineCount, scanLineStarts } from "../json-lines";
import type { Steps } from "../../base/steps";

/** One line of a JSON-lines file that is only ever appended to. */
export interface Entry {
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

export function parseLine(bytes: Uint8Array): unknown {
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

/** Hands `visit` each line that is not blank. Only one is held at a time. */
export function* readJournal(files: Files, path: string, visit: (entry: Entry) => void): Steps<void> {
  const starts = yield* scanLineStarts(files, path);
  for (let line = 1; line <= lineCount(starts); line++) {
    const [start = 0, next = 0] = starts.slice(line - 1, line + 1);
    const read = () => files.readRange(path, start, next - start);
    const bytes = read();
    if (bytes.some((byte) => byte > 0x20))
      visit({ line, value: parseLine(bytes), isOpen: bytes.at(-1) !== 0x0a, reread: () => parseLine(read()) });
    yield;
  }
}
