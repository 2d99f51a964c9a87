import { expect, test } from "vitest";
import { seededRandom } from "../../server/src/base/random";
import { criticalT, estimateMean, estimateRate } from "../../server/src/features/leaderboard/statistics";

// The expected values are SciPy's: t.ppf, ttest_1samp and binomtest.

const near = (...values) => values.map((value) => expect.closeTo(value, 8));

const alone = (values) => ({ values, sizes: values.map(() => 1) });

test.each([
  [1, 12.706204736174694],
  [2, 4.302652729749462],
  [3, 3.1824463052837078],
  [4, 2.7764451051977934],
  [9, 2.262157162798205],
  [30, 2.0422724563012378],
  [99, 1.9842169515864174],
  [19_999, 1.960082611089815],
])("Student's t for %i degrees of freedom", (freedom, value) => expect(criticalT(freedom)).toBeCloseTo(value, 8));

test("a mean has its deviation and interval", () => {
  const { mean, deviation, interval } = estimateMean(alone([0.2, 0.9, 0.4, 0.65, 0.3]));
  expect([mean, deviation, ...interval]).toEqual(near(0.49, 0.28372521918222215, 0.137708609958963, 0.842291390041037));
});

test("an interval stays within what is possible", () => expect(estimateMean(alone([0, 1])).interval).toEqual([0, 1]));

test("one value has no spread, and none has no mean", () => {
  expect(estimateMean(alone([0.5]))).toEqual({ mean: 0.5, deviation: null, interval: null, n: 1, episodes: 1 });
  expect([estimateMean(alone([])), estimateRate(alone([]))]).toEqual([null, null]);
});

test.each([
  [3, 10, 0.10779126740630102, 0.6032218525388546],
  [0, 20, 0, 0.16112515805281935],
])("a rate of %i in %i has Wilson's interval", (hits, size, low, high) => {
  const values = Array.from({ length: size }, (_, index) => Number(index < hits));
  expect(estimateRate(alone(values)).interval).toEqual(near(low, high));
});

const copies = (values, times) => ({
  values: values.flatMap((value) => Array(times).fill(value)),
  sizes: values.map(() => times),
});

test("overlays that only repeat their episode narrow no interval", () => {
  expect(estimateMean(copies([0.2, 0.9, 0.4, 0.65, 0.3], 20)).interval).toEqual(
    near(0.137708609958963, 0.842291390041037),
  );
  expect(estimateRate(copies(Array(20).fill(0), 50)).interval).toEqual(near(0, 0.16112515805281935));
});

test("one episode gives a mean no interval, and a rate that of one overlay", () => {
  const sample = { values: [1, 1, 1, 1], sizes: [4] };
  expect([estimateMean(sample).interval, estimateRate(sample).interval]).toEqual([
    null,
    estimateRate(alone([1])).interval,
  ]);
});

test("intervals hold the true rate about 95 times in 100, although episodes differ", () => {
  let held = 0;
  for (let trial = 0; trial < 400; trial++) {
    const random = seededRandom("coverage", trial);
    const rates = Array.from({ length: 12 }, () => random.int(10, 90));
    const values = rates.flatMap((rate) => Array.from({ length: 30 }, () => Number(random.int(1, 100) <= rate)));
    const [low, high] = estimateRate({ values, sizes: rates.map(() => 30) }).interval;
    held += Number(low <= 0.5 && 0.5 <= high);
  }
  expect(held / 400).toBeGreaterThan(0.92);
  expect(held / 400).toBeLessThan(0.99);
});
