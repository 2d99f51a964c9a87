const BATCH = 64 * 1024;

export interface Output {
  write: (text: string) => Promise<void>;
  flush: () => Promise<void>;
}

/**
 * Standard output for a long stream of results. Writing waits for a slow reader, so that nothing piles up. With
 * `isBatched`, small pieces share one system call.
 */
export function streamOutput(isBatched: boolean, around: (write: () => void) => void): Output {
  let pending = "";
  async function flush(): Promise<void> {
    const text = pending;
    pending = "";
    // The callback comes on an error too, so a reader that has gone holds nothing up.
    if (text) await new Promise((resolve) => around(() => process.stdout.write(text, resolve)));
  }
  return {
    async write(text) {
      pending += text;
      if (!isBatched || pending.length >= BATCH) await flush();
    },
    flush,
  };
}
