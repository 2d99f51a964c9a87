/** Long work that yields now and then. The command line runs it through; the language server answers requests in between. */
export type Steps<Result> = Generator<undefined, Result, undefined>;

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const SLICE_MS = 1;

/** Runs `steps` without holding the event loop for much more than a millisecond at a time. */
export async function finishInSlices<Result>(steps: Steps<Result>, signal?: AbortSignal): Promise<Result> {
  for (let deadline = performance.now() + SLICE_MS; ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < deadline) continue;
    await new Promise(setImmediate);
    signal?.throwIfAborted();
    deadline = performance.now() + SLICE_MS;
  }
}

const MS_BETWEEN_PAUSES = 50;

/** Work that never waits, called again and again, would starve Ctrl+C and the timer that keeps a journal's lock alive. */
export function withPauses<Args extends unknown[], Result>(
  work: (...args: Args) => Result | Promise<Result>,
): (...args: Args) => Result | Promise<Result> {
  let pauseAt = performance.now() + MS_BETWEEN_PAUSES;
  async function afterPause(args: Args): Promise<Result> {
    await new Promise(setImmediate);
    pauseAt = performance.now() + MS_BETWEEN_PAUSES;
    return work(...args);
  }
  return (...args) => (performance.now() > pauseAt ? afterPause(args) : work(...args));
}

/** Work that is done once, by whoever wants its result: a later caller carries on where another one is. */
export function shared<Result>(steps: Steps<Result>): () => Steps<Result> {
  let outcome: { value: Result } | { error: unknown } | undefined;
  return function* () {
    while (!outcome) {
      try {
        const step = steps.next();
        if (step.done) outcome = step;
      } catch (error) {
        outcome = { error };
      }
      if (!outcome) yield;
    }
    if ("error" in outcome) throw outcome.error;
    return outcome.value;
  };
}
