import { availableParallelism } from "node:os";
import { Worker, parentPort, workerData } from "node:worker_threads";
import { InputError } from "../base/errors";

/** A thread takes some 40 ms to start and runs slowly until its code is compiled, so it needs this much to do. */
const ITEMS_PER_THREAD = 3000;
const MOST_THREADS = 8;
/** Neighbours tend to share an episode, so they stay together. */
const BATCH = 200;

interface SharedWork<Settings> {
  items: readonly string[];
  settings: Settings;
  /** The start of the first batch that nobody has taken. */
  next: Int32Array;
}

type Batches<Result> = [start: number, results: Result[]][];
type ThreadReport<Result> = { batches: Batches<Result> } | { inputError: string };

/** Takes batches until none is left, so that a thread that starts late or runs slowly holds nobody up. */
function takeBatches<Result>({ items, next }: SharedWork<unknown>, work: (item: string) => Result): Batches<Result> {
  const batches: Batches<Result> = [];
  for (let start; (start = Atomics.add(next, 0, BATCH)) < items.length;) {
    batches.push([start, items.slice(start, start + BATCH).map((item) => work(item))]);
  }
  return batches;
}

function startThread<Result>(script: string, job: SharedWork<unknown>): Promise<ThreadReport<Result>> {
  return new Promise((resolve, reject) =>
    new Worker(script, { workerData: job }).once("message", resolve).once("error", reject),
  );
}

/** `items.map(work)`, shared with threads that run `script`, which must do the same work through `serveThread`. */
export async function mapWithThreads<Result>(
  items: readonly string[],
  work: (item: string) => Result,
  script: string,
  settings: unknown,
): Promise<Result[]> {
  const job = { items, settings, next: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.floor(items.length / ITEMS_PER_THREAD));
  const reports = Promise.all(Array.from({ length: threads - 1 }, () => startThread<Result>(script, job)));
  const batches = takeBatches(job, work);
  for (const report of await reports) {
    if ("inputError" in report) throw new InputError(report.inputError);
    batches.push(...report.batches);
  }
  return batches.sort(([a], [b]) => a - b).flatMap(([, results]) => results);
}

export function serveThread(workFor: (settings: never) => (item: string) => unknown): void {
  const job = workerData as SharedWork<never>;
  try {
    parentPort?.postMessage({ batches: takeBatches(job, workFor(job.settings)) });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    parentPort?.postMessage({ inputError: error.message });
  }
}
