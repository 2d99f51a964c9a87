import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import type { Writable } from "node:stream";
import { withoutCiCommands } from "../base/printable";
import { unwritable } from "../io/write";

const STREAM_NAMES = { stdout: "Standard output", stderr: "Standard error" };

export type StandardStream = keyof typeof STREAM_NAMES;

/** Terminals and pipes are sockets to Node. */
const isFile = (stream: Writable) => !(stream instanceof Socket);

/**
 * Writes all of `content` or throws. It is not guarded, so this is only for a user's own text on its way back, and for
 * commands that a CI runner is meant to obey. `done` is called once it is taken, or its reader has gone.
 */
export function writeVerbatim(to: StandardStream, content: string | Uint8Array, done?: () => void): void {
  const stream = process[to];
  if (!isFile(stream)) {
    stream.write(content, done);
    return;
  }
  try {
    // Node's own stream for a file drops the rest of a short write, as on a disk that fills up.
    writeFileSync(stream.fd, content);
  } catch (error) {
    throw unwritable(STREAM_NAMES[to], error);
  }
  done?.();
}

/** Every line that a command prints passes through here. */
export const write = (to: StandardStream, text: string, done?: () => void): void =>
  writeVerbatim(to, withoutCiCommands(text), done);
