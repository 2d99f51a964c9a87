import { availableParallelism } from "node:os";
import {
  MessageChannel,
  Worker,
  receiveMessageOnPort,
  workerData,
  parentPort,
  type MessagePort,
} from "node:worker_threads";
import { InputError } from "../base/errors";
import { finish, type Steps } from "../base/steps";

/** A thread takes some 40 ms to start and runs slowly until its code is compiled, so it needs this much to do. */
const ITEMS_PER_THREAD = 3000;
const MOST_THREADS = 8;
/** Neighbours tend to share an episode, so they stay together. */
const BATCH = 200;

/** With a limit of 2 GB or more, V8 lets garbage grow to four times what is live. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1536 };

interface SharedWork<Item> {
  items: readonly Item[];
  settings: unknown;
  /** The start of the first batch that nobody has taken. */
  next: Int32Array;
}

type Slice<Result> = [start: number, results: Result[]];

function* runBatch<Item, Result>(items: readonly Item[], start: number, work: (item: Item) => Result): Steps<Result[]> {
  const results: Result[] = [];
  for (const item of items.slice(start, start + BATCH)) {
    results.push(work(item));
    yield;
  }
  return results;
}

/** Takes batches until none is left, so that a thread that starts late or runs slowly holds nobody up. */
function* takeBatches<Item, Result>(
  { items, next }: SharedWork<Item>,
  work: (item: Item) => Result,
  deliver: (batch: Slice<Result>) => void,
): Steps<void> {
  for (let start; (start = Atomics.add(next, 0, BATCH)) < items.length;)
    deliver([start, yield* runBatch(items, start, work)]);
}

/** Starts as many threads as `items` are worth. After `join`, in which this one takes its share, `collect` gives the results. */
function share<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
  script: string | undefined,
  settings: unknown,
) {
  const job = { items, settings, next: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.floor(items.length / ITEMS_PER_THREAD));
  const ports: MessagePort[] = [];
  const workers: Worker[] = [];
  while (script !== undefined && workers.length < threads - 1) {
    const { port1, port2: port } = new MessageChannel();
    ports.push(port1);
    workers.push(new Worker(script, { workerData: { ...job, port }, transferList: [port], resourceLimits: HEAP }));
  }

  const done = new Map<number, Result[]>();
  const keep = (batch: Slice<Result>) => done.set(...batch);
  return {
    workers,
    join: () => takeBatches(job, work, keep),
    /** A batch that no thread has delivered yet is run here. */
    *collect(): Steps<Result[]> {
      for (const port of ports) {
        for (let received; (received = receiveMessageOnPort(port));) keep(received.message as Slice<Result>);
        port.close();
      }
      const batches: Result[][] = [];
      for (let start = 0; start < items.length; start += BATCH)
        batches.push(done.get(start) ?? (yield* runBatch(items, start, work)));
      return batches.flat();
    },
  };
}

/** `items.map(work)`, shared with threads that run `script`, which must do the same work through `serveThread`. */
export async function mapWithThreads<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
  script: string,
  settings: unknown,
): Promise<Result[]> {
  const shared = share(items, work, script, settings);
  const endings = shared.workers.map(
    (worker) => new Promise<string | null>((resolve, reject) => worker.once("message", resolve).once("error", reject)),
  );
  finish(shared.join());
  for (const inputError of await Promise.all(endings)) if (inputError !== null) throw new InputError(inputError);
  return finish(shared.collect());
}

/**
 * The same for work that does no harm if it is done twice. It waits for no thread, so it fits among other steps.
 * Without a script it works alone.
 */
export function* mapInSteps<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
  script: string | undefined,
  settings: unknown,
): Steps<Result[]> {
  const shared = share(items, work, script, settings);
  // What a failed thread leaves undone is done here, where the same failure would show.
  for (const worker of shared.workers) worker.on("error", () => undefined).unref();
  yield* shared.join();
  return yield* shared.collect();
}

export function serveThread(workFor: (settings: never) => (item: never) => unknown): void {
  const job = workerData as SharedWork<never> & { port: MessagePort };
  try {
    finish(takeBatches(job, workFor(job.settings as never), (batch) => job.port.postMessage(batch)));
    parentPort?.postMessage(null);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    parentPort?.postMessage(error.message);
  }
}
