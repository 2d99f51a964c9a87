export interface Progress {
  /** One more is done. */
  advance: () => void;
  /** Prints whole lines above the bar. */
  above: <Result>(print: () => Result) => Result;
  stop: () => void;
}

const CLEAR_LINE = "\r\u001b[K";
const SAVE_CURSOR = "\u001b7";

const HIDDEN: Progress = { advance: () => undefined, above: (print) => print(), stop: () => undefined };

/** A bar with an estimate on standard error, if that is a terminal. Count only real work, or the estimate is off. */
export async function startProgress(total: number, noun: string): Promise<Progress> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb" || total < 2) return HIDDEN;
  const { SingleBar } = (await import("cli-progress")).default;
  const bar = new SingleBar({
    format: `{bar} {value}/{total} ${noun}, {duration_formatted}{estimate}`,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 24,
    clearOnComplete: true,
    // Cuts a long line, where the default would switch wrapping off and leave it so after Ctrl+C.
    linewrap: true,
    forceRedraw: true,
  });
  const started = performance.now();
  let done = 0;
  bar.start(total, 0, { estimate: "" });
  return {
    advance() {
      // Over the whole run: concurrent jobs finish in bursts, which throws the library's own estimate off.
      const seconds = Math.ceil(((performance.now() - started) / 1000 / ++done) * (total - done));
      bar.update(done, { estimate: `, about ${seconds < 100 ? `${seconds}s` : `${Math.round(seconds / 60)}m`} left` });
    },
    above(print) {
      if (process.stdout.isTTY) process.stderr.write(CLEAR_LINE);
      return print();
    },
    stop() {
      // The library returns to where the cursor was saved, and would erase a line that was printed there since.
      process.stderr.write(SAVE_CURSOR);
      bar.stop();
    },
  };
}
