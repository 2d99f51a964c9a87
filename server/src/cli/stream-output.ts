import { write } from "./standard-streams";

const BATCH = 64 * 1024;

export interface Output {
  write: (text: string) => Promise<void>;
  flush: () => Promise<void>;
}

/**
 * Standard output for a long stream of results. Writing waits for a slow reader, so that nothing piles up. With
 * `isBatched`, small pieces share one system call.
 */
export function streamOutput(isBatched: boolean, around: (print: () => void) => void): Output {
  let pending = "";
  async function flush(): Promise<void> {
    const text = pending;
    pending = "";
    if (text) await new Promise<void>((resolve) => around(() => write("stdout", text, () => resolve())));
  }
  return {
    async write(text) {
      pending += text;
      if (!isBatched || pending.length >= BATCH) await flush();
    },
    flush,
  };
}
