import { createLogUpdate } from "log-update";
import type { Wait } from "../simulation/agent";
import { warn } from "./shell";

export interface Progress {
  /** One more is done. */
  advance: () => void;
  /** Prints whole lines above the bar. */
  above: (print: () => void) => void;
  /** Says that requests are held back. The bar counts the wait down. */
  onWait: (wait: Wait) => void;
  stop: () => void;
}

const BAR_WIDTH = 24;
const REDRAW_MS = 100;

/** Every request that a wait holds back reports it. */
function onceEach(show: (wait: Wait) => void): (wait: Wait) => void {
  const seen = new WeakSet<Wait>();
  return (wait) => {
    if (!seen.has(wait)) show(wait);
    seen.add(wait);
  };
}

const HIDDEN: Progress = {
  advance: () => undefined,
  above: (print) => print(),
  onWait: onceEach(({ message }) => warn(message)),
  stop: () => undefined,
};

const duration = (seconds: number) => (seconds < 100 ? `${Math.ceil(seconds)}s` : `${Math.round(seconds / 60)}m`);

/** A bar with an estimate on standard error, if that is a terminal. Count only real work, or the estimate is off. */
export function startProgress(total: number, noun: string): Progress {
  if (!process.stderr.isTTY || process.env.TERM === "dumb" || total < 2) return HIDDEN;
  const line = createLogUpdate(process.stderr, { showCursor: true });
  const started = performance.now();
  let done = 0;
  let heldUntil = 0;

  function draw(): void {
    const seconds = (performance.now() - started) / 1000;
    const bar = "█".repeat(Math.round((BAR_WIDTH * Math.min(done, total)) / total)).padEnd(BAR_WIDTH, "░");
    const estimate = done > 0 ? `, about ${duration((seconds / done) * Math.max(0, total - done))} left` : "";
    const held = (heldUntil - performance.now()) / 1000;
    line(
      `${bar} ${done}/${total} ${noun}, ${duration(seconds)}${held > 0 ? `, waiting ${duration(held)} for the endpoint` : estimate}`,
    );
  }

  function above(print: () => void): void {
    line.clear();
    print();
    draw();
  }

  draw();
  const timer = setInterval(draw, REDRAW_MS).unref();
  return {
    advance() {
      done++;
    },
    above,
    onWait: onceEach(({ seconds, message }) => {
      heldUntil = performance.now() + seconds * 1000;
      above(() => warn(message));
    }),
    stop() {
      clearInterval(timer);
      line.clear();
    },
  };
}
