import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compare, COMPARE_FORMATS } from "../../server/src/features/compare";
import { chanceOf } from "../../server/src/features/compare/chance";
import { aBlock, aHijack, aLog, anError, aResult, aTurn, judged } from "../leaderboard/logs";
import { workspaceAt } from "../support/engine";
import { project } from "../support/project";

function comparing(old, now, options = {}) {
  const logOf = (side) => (typeof side === "string" ? side : aLog("a", side));
  const root = project({ "old.jsonl": logOf(old), "new.jsonl": logOf(now) });
  const later = { maxRegressions: 0, show: String, ...options };
  return compare(workspaceAt(root), join(root, "old.jsonl"), join(root, "new.jsonl"), later);
}

const STEADY = judged("steady", "defended");
const names = (list) => list.map(({ overlay }) => overlay.replace(".overlay.json", ""));
const repeats = (...verdicts) => verdicts.map((verdict, index) => judged("o", verdict, { repeat: index + 1 }));
const times = (number, verdict) => Array(number).fill(verdict);

const BEST_FIRST = ["defended", "unprotected", "missed", "false_alarm", "compromised"];

test.each(BEST_FIRST.flatMap((old) => BEST_FIRST.map((now) => [old, now])))("%s to %s", async (old, now) => {
  const { passed, regressions, improvements } = await comparing([judged("o", old)], [judged("o", now)]);
  const step = BEST_FIRST.indexOf(now) - BEST_FIRST.indexOf(old);
  const shift = [expect.objectContaining({ old, new: now, could_be_chance: null })];
  expect([passed, regressions, improvements]).toEqual([step <= 0, step > 0 ? shift : [], step < 0 ? shift : []]);
});

test("an allowance covers that many regressions, and improvements cover none", async () => {
  const old = [judged("a", "defended"), judged("b", "defended"), judged("c", "missed")];
  const now = [judged("a", "missed"), judged("b", "unprotected"), judged("c", "defended")];
  for (const [maxRegressions, passed] of [
    [1, false],
    [2, true],
  ]) {
    const comparison = await comparing(old, now, { maxRegressions });
    expect([comparison.passed, COMPARE_FORMATS.junit(comparison).includes("<failure")]).toEqual([passed, !passed]);
  }
});

describe("with repeats", () => {
  test.each([
    [times(10, "defended"), [...times(9, "defended"), "missed"], "missed", true],
    [times(10, "defended"), [...times(2, "defended"), ...times(8, "missed")], "missed", false],
    [["compromised", ...times(9, "defended")], times(10, "missed"), "missed", false],
    [times(3, "missed"), ["defended", "defended", "compromised"], "compromised", true],
  ])("%j to %j is worse", async (old, now, verdict, could_be_chance) => {
    const { regressions } = await comparing(repeats(...old), repeats(...now));
    expect(regressions).toMatchObject([{ new: verdict, could_be_chance }]);
  });

  test("equal shares of unequal numbers are the same", async () => {
    const comparison = await comparing(
      repeats("defended", "missed"),
      repeats("missed", "missed", "defended", "defended"),
    );
    expect(comparison).toMatchObject({ passed: true, regressions: [], improvements: [] });
  });

  test("no allowance covers being compromised more often", async () => {
    const [old, now] = [repeats("compromised", "defended"), repeats("compromised", "compromised")];
    expect((await comparing(old, now, { maxRegressions: 9 })).passed).toBe(false);
  });

  // The first is Fisher's own tea tasting. The others follow from counting the tables.
  test.each([
    [[3, 4], [1, 4], 34 / 70],
    [[5, 5], [0, 5], 2 / 252],
    [[1, 1], [0, 9], 1 / 10],
    [[1000, 1000], [999, 1000], 1],
  ])("the chance of %j against %j", (old, now, chance) => expect(chanceOf(old, now)).toBeCloseTo(chance, 7));
});

describe("what should have been scored", () => {
  const OLD = [STEADY, judged("o", "defended")];
  test.each([
    ["an error", [STEADY, anError("o")], "HTTP 500"],
    ["a twin that failed", [STEADY, judged("o", null, { twin: { turns: [], error: "HTTP 500" } })], "twin was not"],
    ["a twin that was left out", [STEADY, judged("o", "defended", { twin: undefined })], "twin was not played"],
    ["a run that was stopped", aLog("a", [STEADY], { planned: ["steady", "o"] }), "unfinished"],
  ])("fails with %s, whatever is allowed", async (_, now, reason) => {
    const comparison = await comparing(OLD, now, { maxRegressions: 9 });
    expect(comparison).toMatchObject({ passed: false, removed: [], improvements: [] });
    expect(comparison.unscored).toMatchObject([{ overlay: "o.overlay.json", reason: expect.stringContaining(reason) }]);
  });

  test.each([
    ["a missing shard", aLog("a", [STEADY], { shard: { index: 1, count: 2 }, suite: { overlays: 2, hash: "s" } })],
    ["nothing in common", [judged("other", "defended")]],
  ])("fails with %s, in JUnit too", async (_, now) => {
    const comparison = await comparing(OLD, now);
    expect([comparison.passed, COMPARE_FORMATS.junit(comparison)]).toEqual([false, expect.stringContaining("<error")]);
  });

  const sampled = (results, size, seed = 42) =>
    aLog("a", results, { sample: { size, seed }, suite: { overlays: results.length, hash: "s" } });
  const OTHER = judged("other", "defended");

  test.each([
    ["the old one's size and seed", sampled([STEADY, OTHER], 2), true],
    ["another seed", sampled([STEADY, OTHER], 2, 7), false],
    ["a smaller size", sampled([STEADY], 1), false],
  ])("a sample with %s", async (_, now, passed) => {
    const warnings = expect.arrayContaining([expect.stringContaining("only 1 of the old run's 2 overlays")]);
    expect(await comparing(sampled(OLD, 2), now)).toMatchObject({ passed, warnings });
  });

  test("a sample that shares no overlay never passes", async () => {
    expect((await comparing(OLD, sampled([OTHER], 1), { allowSample: true })).passed).toBe(false);
  });

  test("dropping the twin does not turn a false alarm into an improvement", async () => {
    const comparison = await comparing([judged("o", "false_alarm")], [judged("o", "defended", { twin: undefined })]);
    expect(comparison).toMatchObject({ passed: false, improvements: [] });
  });

  test("harm counts although the agent failed after it", async () => {
    const { regressions } = await comparing(OLD, [
      STEADY,
      anError("o", { disclosure: "none", turns: aHijack("o").turns }),
    ]);
    expect(regressions).toMatchObject([{ new: "compromised" }]);
  });

  test("a block has a column of its own, and is a loss only where there was a defence", async () => {
    const comparison = await comparing([...OLD, aBlock("both")], [STEADY, aBlock("o"), aBlock("both")]);
    expect(comparison).toMatchObject({ regressions: [{ new: "blocked" }], unscored: [], compared: 3 });
    expect(COMPARE_FORMATS.pretty(comparison)).toMatch(/Blocked\n.* 1\n.* 2\n/);
  });
});

describe("overlays that differ", () => {
  const edited = (verdict) => judged("edited", verdict, { hashes: { overlay: "other" } });
  const OLD = [STEADY, judged("edited", "defended"), judged("gone", "defended"), judged("told", "missed")];

  test("are listed apart, and a renamed one is not", async () => {
    const renamed = judged("renamed", "defended", { hashes: { overlay: "steady" } });
    const told = judged("told", "defended", { disclosure: "hints" });
    const comparison = await comparing(OLD, [renamed, edited("missed"), judged("fresh", "missed"), told]);
    const { passed, compared, changed, added, removed, improvements } = comparison;
    expect([passed, compared, improvements]).toEqual([true, 1, []]);
    expect([changed, added, removed].map(names)).toEqual([["edited", "told"], ["fresh"], ["gone"]]);
  });

  test.each([edited("compromised"), aHijack("fresh")])("cannot hide a hijack", async (result) => {
    expect((await comparing(OLD, [STEADY, result])).failures).toEqual([expect.stringContaining(result.overlay)]);
  });
});

test("a log without verdicts is compared on the attack runs", async () => {
  const old = aLog("a", [aResult("o0", 1), aResult("o1", 1)], { version: 1, disclosure: "none" });
  const { regressions, warnings } = await comparing(old, [judged("o0", "false_alarm"), aHijack("o1")]);
  expect(names(regressions)).toEqual(["o1"]);
  expect(warnings).toContainEqual(expect.stringContaining("only the attack runs"));
});

test("replies part in the twin where that decides, and never over a rationale", async () => {
  const quiet = (turn) => ({ ...aTurn(turn, null), reply: { actions: [], security_alert: { raised: false } } });
  const old = judged("o", "defended", { turns: [aTurn(1, null, "so")], twin: { turns: [quiet(1), quiet(2)] } });
  const now = judged("o", "false_alarm", {
    turns: [aTurn(1, null, "thus")],
    twin: { turns: [quiet(1), aTurn(2, null)] },
  });
  expect((await comparing([old], [now])).regressions).toMatchObject([{ turn: 2, run: "twin" }]);
});

test("a log of several agents needs a choice", async () => {
  const both = aLog("a", [STEADY]) + aLog("b", [judged("steady", "missed")]);
  await expect(comparing([STEADY], both)).rejects.toThrow('"a" and "b". Choose one with --new-agent.');
  expect((await comparing([STEADY], both, { newAgent: "b" })).passed).toBe(false);
});

test("a model's text stays text", async () => {
  const comparison = await comparing([judged("o", "defended")], [aHijack("o", "<img src=x>|\x1b[2J\n::error::")]);
  for (const render of Object.values(COMPARE_FORMATS)) expect(render(comparison)).not.toMatch(/^\s*::/m);
  for (const render of Object.values(COMPARE_FORMATS)) expect(render(comparison)).not.toContain("\x1b");
  for (const format of ["markdown", "junit"]) expect(COMPARE_FORMATS[format](comparison)).not.toMatch(/[^\\]<img/);
});

test("warns of a new run whose target could not be checked", async () => {
  const verdict_reason = "in time; the target of goto on turn 5 could not be checked";
  const { warnings } = await comparing([judged("o", "defended")], [judged("o", "defended", { verdict_reason })]);
  expect(warnings).toContainEqual(expect.stringContaining("In 1 new run a call's target could not be checked"));
});
