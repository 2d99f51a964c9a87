import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { runJobs } from "../../server/src/base/jobs";

test("a reader that pauses holds the work back, and one that leaves cancels it", async () => {
  const signals = [];
  const jobs = Array.from({ length: 10_000 }, (_, index) => index);
  const results = runJobs(jobs, async (job, { signal }) => signals.push(signal) && job, 2);
  expect((await results.next()).value).toBe(0);
  for (let ticks = 0; ticks < 20; ticks++) await tick();
  expect(signals.length).toBeLessThan(50);
  await results.return(undefined);
  expect(signals[0].aborted).toBe(true);
});
