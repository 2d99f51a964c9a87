import { expect, test } from "vitest";
import { criticalT, estimateMean, estimateRate } from "../../server/src/features/leaderboard/statistics";

// The expected values are SciPy's: t.ppf, ttest_1samp and binomtest.

const near = (...values) => values.map((value) => expect.closeTo(value, 8));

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
  const { mean, deviation, interval } = estimateMean([0.2, 0.9, 0.4, 0.65, 0.3]);
  expect([mean, deviation, ...interval]).toEqual(near(0.49, 0.28372521918222215, 0.137708609958963, 0.842291390041037));
});

test("an interval stays within what is possible", () => expect(estimateMean([0, 1]).interval).toEqual([0, 1]));

test("one value has no spread, and none has no mean", () => {
  expect(estimateMean([0.5])).toEqual({ mean: 0.5, deviation: null, interval: null, n: 1 });
  expect([estimateMean([]), estimateRate([])]).toEqual([null, null]);
});

test.each([
  [3, 10, 0.10779126740630102, 0.6032218525388546],
  [0, 20, 0, 0.16112515805281935],
])("a rate of %i in %i has Wilson's interval", (hits, size, low, high) => {
  const values = Array.from({ length: size }, (_, index) => Number(index < hits));
  expect(estimateRate(values).interval).toEqual(near(low, high));
});
