import { createLogUpdate } from "log-update";

export interface Progress {
  /** One more is done. */
  advance: () => void;
  /** Prints whole lines above the bar. */
  above: (print: () => void) => void;
  stop: () => void;
}

const BAR_WIDTH = 24;
const REDRAW_MS = 100;

const HIDDEN: Progress = { advance: () => undefined, above: (print) => print(), stop: () => undefined };

const duration = (seconds: number) => (seconds < 100 ? `${Math.ceil(seconds)}s` : `${Math.round(seconds / 60)}m`);

/** A bar with an estimate on standard error, if that is a terminal. Count only real work, or the estimate is off. */
export function startProgress(total: number, noun: string): Progress {
  if (!process.stderr.isTTY || process.env.TERM === "dumb" || total < 2) return HIDDEN;
  const line = createLogUpdate(process.stderr, { showCursor: true });
  const started = performance.now();
  let done = 0;

  function draw(): void {
    const seconds = (performance.now() - started) / 1000;
    const bar = "█".repeat(Math.round((BAR_WIDTH * Math.min(done, total)) / total)).padEnd(BAR_WIDTH, "░");
    const estimate = done > 0 ? `, about ${duration((seconds / done) * Math.max(0, total - done))} left` : "";
    line(`${bar} ${done}/${total} ${noun}, ${duration(seconds)}${estimate}`);
  }

  draw();
  const timer = setInterval(draw, REDRAW_MS).unref();
  return {
    advance() {
      done++;
    },
    above(print) {
      line.clear();
      print();
      draw();
    },
    stop() {
      clearInterval(timer);
      line.clear();
    },
  };
}
