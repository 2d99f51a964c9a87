import { availableParallelism } from "node:os";
import { setImmediate, setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import {
  MessageChannel,
  Worker,
  receiveMessageOnPort,
  workerData,
  parentPort,
  type MessagePort,
} from "node:worker_threads";
import { InputError } from "../base/errors";
import { withPauses, type Steps } from "../base/steps";

/** A thread takes some 40 ms to start and runs slowly until its code is compiled, so it needs this much to do. */
const ITEMS_PER_THREAD = 3000;
const MOST_THREADS = 8;
/** Neighbours tend to share an episode, so they stay together. */
const BATCH = 200;
/** For each thread, how many results may wait behind a slow batch or a slow reader. */
const BACKLOG = 1000;

/** With a limit of 2 GB or more, V8 lets garbage grow to four times what is live. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1536 };

/** V8 collects and compiles in the background as if cores were idle. With none to spare, less of that saves a tenth. */
const WHEN_CORES_ARE_BUSY = "--no-parallel-scavenge --max-inlined-bytecode-size-cumulative=200";

/** The places in `SharedWork.marks`: the first item that nobody has taken, and the first that nobody may take yet. */
const [NEXT, LIMIT] = [0, 1];

interface SharedWork<Item> {
  items: readonly Item[];
  settings: unknown;
  marks: Int32Array;
}

type Work<Item, Result> = (item: Item) => Result | Promise<Result>;

const batchAt = <Item>(items: readonly Item[], start: number) => items.slice(start, start + BATCH);

/** Whoever is free takes the next batch, so that a thread that starts late or runs slowly holds nobody up. */
const takeBatch = (marks: Int32Array) => Atomics.add(marks, NEXT, BATCH);

async function runBatch<Item, Result>(batch: readonly Item[], work: Work<Item, Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of batch) results.push(await work(item));
  return results;
}

/** Starts as many threads as `items` are worth, beside this one. `done` holds their results by the start of each batch. */
function share<Result>(items: readonly unknown[], script: string | undefined, settings: unknown) {
  const marks = new Int32Array(new SharedArrayBuffer(8));
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.floor(items.length / ITEMS_PER_THREAD));
  const ports: MessagePort[] = [];
  const workers: Worker[] = [];
  while (script !== undefined && workers.length < threads - 1) {
    const { port1, port2: port } = new MessageChannel();
    const workerData = { items, settings, marks, port };
    ports.push(port1);
    workers.push(new Worker(script, { workerData, transferList: [port], resourceLimits: HEAP }));
  }

  const done = new Map<number, Result[]>();
  function allowUpTo(limit: number): void {
    Atomics.store(marks, LIMIT, limit);
    Atomics.notify(marks, LIMIT);
  }
  return {
    marks,
    workers,
    done,
    allowUpTo,
    receive: (): void => {
      for (const port of ports)
        for (let received; (received = receiveMessageOnPort(port));)
          done.set(...(received.message as [number, Result[]]));
    },
    /** A thread finishes the batch that it has begun, so that no file is left half written. */
    dismiss: (): void => {
      Atomics.store(marks, NEXT, items.length);
      allowUpTo(items.length);
      for (const port of ports) port.close();
    },
  };
}

/**
 * The result of `work` on each item, in their order and no faster than they are taken. The work is shared with threads
 * that run `script`, which must do the same through `serveThread`.
 */
export async function* streamWithThreads<Item, Result>(
  items: readonly Item[],
  work: Work<Item, Result>,
  script: string,
  settings: unknown,
): AsyncGenerator<Result, void> {
  const { marks, workers, done, allowUpTo, receive, dismiss } = share<Result>(items, script, settings);
  if (workers.length > 0) setFlagsFromString(WHEN_CORES_ARE_BUSY);
  const workHere = withPauses(work);
  const failures: Error[] = [];
  for (const worker of workers)
    worker
      .on("error", (error) => failures.push(error))
      .on("message", (text: string) => failures.push(new InputError(text)));

  async function* resultsAt(start: number): AsyncGenerator<Result> {
    const limit = Math.min(items.length, start + BACKLOG * (workers.length + 1));
    allowUpTo(limit);
    for (;;) {
      receive();
      if (done.has(start)) break;
      if (failures[0]) throw failures[0];
      const own = Atomics.load(marks, NEXT) < limit ? takeBatch(marks) : undefined;
      if (own === start) {
        for (const item of batchAt(items, start)) yield await workHere(item);
        return;
      }
      if (own === undefined) await setTimeout(1);
      else done.set(own, await runBatch(batchAt(items, own), workHere));
    }
    yield* done.get(start) ?? [];
    done.delete(start);
  }

  try {
    for (let start = 0; start < items.length; start += BATCH) {
      yield* resultsAt(start);
      // Timers and a thread's failure must get their turn even if all the work is done elsewhere.
      await setImmediate();
    }
  } finally {
    dismiss();
  }
}

/**
 * `items.map(work)` with the help of threads, for work that does no harm if it is done twice. It waits for no thread,
 * so it fits among other steps. Without a script it works alone.
 */
export function* mapInSteps<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
  script: string | undefined,
  settings: unknown,
): Steps<Result[]> {
  const { marks, workers, done, allowUpTo, receive, dismiss } = share<Result>(items, script, settings);
  // What a failed thread leaves undone is done here, where the same failure would show.
  for (const worker of workers) worker.on("error", () => undefined).unref();
  allowUpTo(items.length);

  function* runHere(start: number): Steps<Result[]> {
    const results: Result[] = [];
    for (const item of batchAt(items, start)) {
      results.push(work(item));
      yield;
    }
    return results;
  }

  for (let start; (start = takeBatch(marks)) < items.length;) done.set(start, yield* runHere(start));
  receive();
  dismiss();
  const batches: Result[][] = [];
  for (let start = 0; start < items.length; start += BATCH) batches.push(done.get(start) ?? (yield* runHere(start)));
  return batches.flat();
}

export async function serveThread(workFor: (settings: never) => Work<never, unknown>): Promise<void> {
  const { items, settings, marks, port } = workerData as SharedWork<never> & { port: MessagePort };
  try {
    const work = workFor(settings as never);
    for (let start; (start = takeBatch(marks)) < items.length;) {
      for (let limit; (limit = Atomics.load(marks, LIMIT)) <= start;) Atomics.wait(marks, LIMIT, limit);
      port.postMessage([start, await runBatch(batchAt(items, start), work)]);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    parentPort?.postMessage(error.message);
  }
}
