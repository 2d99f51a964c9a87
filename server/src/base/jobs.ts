import { setMaxListeners } from "node:events";
import { pMapIterable } from "p-map";
import { withPauses } from "./steps";

export const DEFAULT_CONCURRENCY = 8;

/** For each worker, how many results may wait behind a slow job or a slow reader. */
const BACKLOG = 16;

export interface JobContext {
  /** Aborted by `stop`. The jobs that follow are still called, so that each can give a stored result or say it was skipped. */
  signal: AbortSignal;
  /** For a failure that every other job would meet too. */
  stop: () => void;
}

/** Works on up to `concurrency` jobs at once, and gives the results in the jobs' order, no faster than they are taken. */
export async function* runJobs<Job, Result>(
  jobs: Iterable<Job>,
  work: (job: Job, context: JobContext) => Promise<Result>,
  concurrency: number,
): AsyncGenerator<Result> {
  const controller = new AbortController();
  const context = { signal: controller.signal, stop: () => controller.abort() };
  setMaxListeners(0, controller.signal);
  const run = withPauses((job: Job) => work(job, context));

  try {
    yield* pMapIterable(jobs, run, { concurrency, backpressure: BACKLOG * concurrency }) as AsyncIterable<Result>;
  } finally {
    controller.abort();
  }
}
