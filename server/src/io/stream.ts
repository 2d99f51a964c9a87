import { createReadStream } from "node:fs";
import { asUnreadable } from "./disk";

/** The bytes of a file or a pipe, a chunk at a time. Throws `Unreadable`. */
export async function* streamFile(path: string, signal?: AbortSignal): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path, { signal });
  } catch (error) {
    throw asUnreadable(path, error);
  }
}
