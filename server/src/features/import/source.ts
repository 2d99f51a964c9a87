import { tooLarge } from "../../base/limits";
import { Unreadable } from "../../io/files";

const HEAD_BYTES = 256 * 1024;

/** For what has to be held whole: a file of traces, a sample in an archive, and the episodes that come of them. */
export const MOST_TRACE_BYTES = 256 * 1024 * 1024;

/** A file or a pipe. It can be read only once, so its start is kept to tell its format by. */
export interface ImportSource {
  name: string;
  head: Buffer;
  /** From the first byte. */
  chunks: AsyncIterable<Buffer>;
}

export async function openSource(name: string, rest: AsyncIterator<Buffer>): Promise<ImportSource> {
  let head = Buffer.alloc(0);
  for (let next; head.length < HEAD_BYTES && !(next = await rest.next()).done;)
    head = Buffer.concat([head, next.value]);
  async function* chunks() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { name, head, chunks: chunks() };
}

export async function wholeOf(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > MOST_TRACE_BYTES) throw new Unreadable(tooLarge(MOST_TRACE_BYTES));
    held.push(chunk);
  }
  return Buffer.concat(held);
}
