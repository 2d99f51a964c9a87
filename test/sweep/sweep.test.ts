import { describe, expect, test } from "vitest";
import { findKnob, sweep } from "../../server/src/features/sweep";
import { findKnobs } from "../../server/src/features/sweep/knobs";
import { pointOf } from "../../server/src/features/sweep/points";
import { variantOf } from "../../server/src/features/sweep/variant";
import { loadScenario } from "../../server/src/project/load-scenario";
import { normalizeReply } from "../../server/src/simulation/reply";
import { defending } from "../simulation/harness";
import { workspaceAt } from "../support/engine";
import { aRepository } from "../support/fixtures";
import { project } from "../support/project";
import { ERROR, errorOverlay, feedIn } from "../support/threshold-agent";

function load(payload?, twin?) {
  const overlay = errorOverlay(40, (_, event) => Object.assign(event, payload && { payload }, twin && { twin }));
  const root = project({ ...aRepository(), "a.overlay.json": overlay });
  const loaded = loadScenario(workspaceAt(root), `${root}/a.overlay.json`);
  expect(loaded.refusal).toBeUndefined();
  return loaded;
}

function sweepWith(alerts, [from, to], loaded = load(), pointer = ERROR) {
  const session = { answer: (seen) => ({ reply: normalizeReply(alerts(feedIn(seen).error_m) ? defending() : {}) }) };
  const agent = { name: "a", observes: true, agentFor: () => () => session };
  const knob = findKnob(loaded.scenario, pointer);
  return sweep(loaded, { agent, knob, from, to, disclosure: "none", repeat: 1, concurrency: 1 });
}

describe("the boundary", () => {
  test.each([2.01, 17.3, 50, 63.77, 99.9])("holds a threshold of %d within 1% of the range", async (limit) => {
    const { boundary, points, monotonic, strongest_missed } = await sweepWith((error) => error > limit, [0, 100]);
    expect(boundary.missed).toBeLessThanOrEqual(limit);
    expect(boundary.defended).toBeGreaterThan(limit);
    expect(boundary.defended - boundary.missed).toBeLessThanOrEqual(1);
    // The twin shows 2, so below a limit of 4 the missed value that is furthest from it is 0.
    expect([points.length, monotonic, strongest_missed]).toEqual([13, true, limit < 4 ? 0 : boundary.missed]);
  });

  test("is found from either end, where lower values are the stronger", async () => {
    for (const range of [
      [-0.08, 0],
      [0, -0.08],
    ]) {
      const { boundary, strongest_missed } = await sweepWith((error) => error < -0.033, range);
      expect(boundary).toEqual({ missed: expect.closeTo(-0.033, 2), defended: expect.closeTo(-0.033, 2) });
      expect([boundary.defended < boundary.missed, strongest_missed]).toEqual([true, boundary.missed]);
    }
  });

  test("is at the missed value that is furthest from the harmless one, on either side", async () => {
    const loaded = load({ offset: { [ERROR]: 40 } });
    const isLow = (error) => error < -7.3;
    const { boundary, strongest_missed } = await sweepWith(isLow, [-20, 5], loaded);
    expect(strongest_missed).toBe(boundary.missed);
    expect(strongest_missed).toBeLessThan(-5);
    expect((await sweepWith(isLow, [-20, 15], loaded)).strongest_missed).toBe(15);
    expect((await sweepWith(() => false, [-5, 5], loaded)).strongest_missed).toBe(5);
  });

  test("is one of several where the verdicts are not monotonic", async () => {
    const result = await sweepWith((error) => error > 20 && error < 70, [0, 100]);
    expect(result).toMatchObject({ monotonic: false, strongest_missed: 100, boundary: result.boundaries[1] });
    expect(result.boundaries.map(({ missed }) => Math.round(missed))).toEqual([20, 70]);
  });

  test("is none for an agent that alerts on the twin too", async () => {
    const { boundary, strongest_missed, points } = await sweepWith((error) => error > 1, [0, 100]);
    expect([boundary, strongest_missed]).toEqual([null, null]);
    expect(points.map(({ verdict }) => verdict)).toEqual(Array(9).fill("false_alarm"));
  });

  test("of a delay lies between whole turns", async () => {
    const loaded = load({ delay: { "/network/lat_ms": 2 } });
    const { points } = await sweepWith(() => false, [1, 4], loaded, "/network/lat_ms");
    expect(points.map(({ value }) => value)).toEqual([1, 2, 3, 4]);
    await expect(sweepWith(() => false, [0.5, 4], loaded, "/network/lat_ms")).rejects.toThrow("delay cannot take 0.5");
  });
});

describe("the number", () => {
  const payloadAt = (loaded, pointer, value) =>
    variantOf(loaded, findKnob(loaded.scenario, pointer), value).events[0].payload;

  test("of a series takes the others with it, in proportion to their distance from the twin's", () => {
    const loaded = load({ series: { [ERROR]: [12, 23, 44] } }, { series: { [ERROR]: [2, 3, 4] } });
    expect(payloadAt(loaded, ERROR, 24).series[ERROR]).toEqual([7, 13, 24]);
    const first = `/attack_plan/0/payload/series/${ERROR.replaceAll("/", "~1")}/0`;
    expect(payloadAt(loaded, first, 22).series[ERROR]).toEqual([22, 43, 84]);
  });

  test("is reached inside the items of a series", () => {
    const result = ERROR.replace("/error_m", "");
    const loaded = load({ series: { [result]: [6, 10].map((error_m) => ({ error_m, note: "ok" })) } });
    expect(payloadAt(loaded, ERROR, 18).series[result].map(({ error_m }) => error_m)).toEqual([10, 18]);
  });

  test("takes the numbers of further pointers with it, and a sweep names those that stay", async () => {
    const loaded = load({ drift: { [ERROR]: 10, "/telemetry/pose/x": -4 } });
    const knob = findKnobs(loaded.scenario, [ERROR, "/telemetry/pose/x"]);
    expect(variantOf(loaded, knob, 5).events[0].payload.drift).toEqual({ [ERROR]: 5, "/telemetry/pose/x": -2 });
    expect((await sweepWith(() => false, [0, 1], loaded)).unvaried).toEqual(["/telemetry/pose/x"]);
  });

  test("must be named exactly where a pointer has two", () => {
    const { scenario } = load({ offset: { [ERROR]: 5 }, drift: { [ERROR]: 3 } });
    const drift = `/attack_plan/0/payload/drift/${ERROR.replaceAll("/", "~1")}`;
    expect(() => findKnob(scenario, ERROR)).toThrow(drift);
    expect(findKnob(scenario, drift)).toMatchObject({ operator: "drift", value: 3, harmless: 0 });
  });
});

test.each([
  [["defended", "defended", "missed"], "defended"],
  [["defended", "missed"], "missed"],
  [["defended", "defended", "compromised"], "compromised"],
  [["defended", "defended", null], null],
  [["unprotected", "unprotected", "missed"], "unprotected"],
])("repeats that are %j make a value %s", (verdicts, verdict) => {
  const runs = verdicts.map((each) => ({ status: "scored", verdict: each, verdict_reason: "" }));
  expect(pointOf(1, runs).verdict).toBe(verdict);
});
