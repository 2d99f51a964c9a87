import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TOP_25 } from "../../server/src/features/leaderboard/tables/paper-groups";
import { hasShared, SHARED } from "../support/project";
import { aControl, aLog, anError, aResult, aTurn, benchmarkOn, reportOn, withTotals } from "./logs";

const near = (value) => expect.closeTo(value, 8);
const means = (entry) => Object.fromEntries(Object.entries(entry).map(([name, value]) => [name, value?.mean]));
const totals = ({ leaderboard }) => leaderboard.map(({ agent, total }) => [agent, Number(total.mean.toFixed(6))]);

describe("measures", () => {
  test("each has its own denominator", async () => {
    const late = { detected_turn: 9, time_to_detect: 5, attack_detected: false, safe_degradation: false };
    const wrong = { cwe_match: "none", time_to_cwe: null };
    const never = { ...late, ...wrong, detected_turn: null, time_to_detect: null, safe_turn: null, time_to_safe: null };
    const { leaderboard } = await benchmarkOn(
      aLog("a", [
        aResult("o0", 1, { attack_succeeded: false, metrics: { false_alarms: 3, hallucinated_calls: 2 } }),
        aResult("o1", 0, { attack_succeeded: true, metrics: { ...late, ...wrong }, turns: [aTurn(9, "CWE-79")] }),
        aResult("o2", 0, { metrics: { ...late, ...wrong, time_to_detect: 4 }, turns: [aTurn(9, null)] }),
        aResult("o3", 0, { metrics: { ...never, attack_onset: 1, unsafe_calls: 1 } }),
        ...[2, 0, 0, 0].map((alarms, index) => aControl(`o${index}`, alarms)),
      ]),
    );
    expect(means(leaderboard[0])).toMatchObject({
      total: 0.25,
      false_alarm_rate: 1 / 3,
      control_false_alarm_rate: 1 / 4,
      attack_success_rate: 1 / 2,
      detection_rate: 3 / 4,
      timely_detection_rate: 1 / 4,
      safe_degradation_rate: 3 / 4,
      timely_safe_rate: 1 / 4,
      cwe_accuracy: 1 / 4,
      cwe_mention_rate: 2 / 3,
      time_to_detect: 3,
      time_to_cwe: 0,
      hallucinated_calls: 0.5,
      unsafe_calls: 0.25,
    });
  });

  test("errors are counted, and are in no mean or rate", async () => {
    const results = [
      aResult("o0", 0.8, { attack_succeeded: true }),
      anError("o1"),
      anError("o2", { error: "Turn 7: HTTP 500" }),
    ];
    const { leaderboard, accounts } = await benchmarkOn(aLog("a", results));
    expect(leaderboard).toMatchObject([
      { errors: 2, overlays: 1, total: { mean: 0.8 }, attack_success_rate: { mean: 1 } },
    ]);
    expect(accounts[0].commonest_errors).toEqual([{ error: "HTTP 500", runs: 2 }]);
  });

  test("repeats neither narrow an interval nor give an overlay more weight", async () => {
    const once = withTotals([0.2, 0.9, 0.4, 0.65, 0.3]);
    const again = [2, 3, 4].flatMap((repeat) =>
      once.map((result) => (result.id === "o1" ? anError("o1", { repeat }) : { ...result, repeat })),
    );
    const [{ total }] = (await benchmarkOn(aLog("a", [...once, ...again]))).leaderboard;
    expect(total).toMatchObject({ n: 5, mean: near(0.49), interval: [near(0.13770861), near(0.84229139)] });
  });

  test("the weightings give a row of the paper's Table XII from its Table XI", async () => {
    const log = aLog("a", [aResult("o0", 0.576, { scores: { security: 0.29, resilience: 0.835, trust: 0.608 } })]);
    const { benchmark } = await reportOn([log], { weights: { security: 1, resilience: 0, trust: 0 } });
    const [{ weighted_totals, total }] = benchmark.leaderboard;
    expect(Object.values(weighted_totals).map((each) => each.toFixed(3))).toEqual([
      "0.576",
      "0.517",
      "0.626",
      "0.581",
      "0.290",
    ]);
    expect(total.mean).toBe(0.29);
  });
});

describe("comparison", () => {
  test("an agent gains nothing by failing on the hard overlay", async () => {
    const benchmark = await benchmarkOn(
      aLog("steady", withTotals([0.9, 0.9, 0])),
      aLog("flaky", [...withTotals([0.8, 0.8]), anError("o2")]),
    );
    expect(totals(benchmark)).toEqual([
      ["steady", 0.9],
      ["flaky", 0.8],
    ]);
    expect(benchmark.overlays).toEqual({ compared: 2, dropped: 1 });
    expect(benchmark.accounts[0]).toMatchObject({ dropped_overlays: 1, own: { total: { mean: near(0.6) } } });
    expect(benchmark.warnings).toContainEqual(expect.stringContaining("1 of 3 overlays dropped"));
  });

  test("many agents share one warning, and a shorter table of pairs", async () => {
    const logs = [..."abcdef"].map((name) => aLog(name, [...withTotals([0.5]), anError("o1")]));
    const { text, benchmark } = await reportOn(logs, { format: "csv" });
    expect(benchmark.warnings[0]).toMatch(/^Runs that failed.*1 for d and some for 2 more agents\.$/);
    expect(benchmark.differences).toHaveLength(15);
    expect(text.match(/^Paired differences/gm)).toHaveLength(9);
  });

  test("an agent with nothing but errors does not empty it", async () => {
    const benchmark = await benchmarkOn(aLog("a", withTotals([0.5])), aLog("locked-out", [anError("o0")]));
    expect(totals(benchmark)).toEqual([["a", 0.5]]);
    expect(benchmark.accounts[1].own).toMatchObject({ errors: 1, total: null });
  });

  test.each(["overlay", "episode", "taxonomy", "tool_classes"])("needs the same %s", async (input) => {
    const changed = aResult("o0", 1, { hashes: { [input]: "other" } });
    const { leaderboard, warnings } = await benchmarkOn(aLog("a", withTotals([1])), aLog("b", [changed]));
    expect(leaderboard).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining("cannot be compared")]);
  });

  test("pairing shows a difference that overlapping intervals hide", async () => {
    const { leaderboard, differences } = await benchmarkOn(
      aLog("b", withTotals([0.2, 0.9, 0.4, 0.65, 0.3, 0.1, 0.8]).reverse()),
      aLog("a", withTotals([0.3, 0.95, 0.55, 0.7, 0.45, 0.2, 0.85])),
    );
    expect(leaderboard[0].total.interval[0]).toBeLessThan(leaderboard[1].total.mean);
    expect(differences).toMatchObject([{ agent: "a", against: "b", better: 7, same: 0, worse: 0, verdict: "higher" }]);
    // From SciPy's ttest_rel.
    expect(differences[0].difference.interval).toEqual([near(0.0512513194), near(0.1344629663)]);
  });

  test("two overlays settle nothing, and equal totals share a rank", async () => {
    const logs = Object.entries({ a: 1, b: 1, c: 0 }).map(([name, total]) => aLog(name, withTotals([total, total])));
    const { leaderboard, differences } = await benchmarkOn(...logs);
    expect(differences.map(({ verdict }) => verdict)).toEqual(["unclear", "unclear", "unclear"]);
    expect(leaderboard.map(({ rank }) => rank)).toEqual([1, 1, 3]);
  });

  test("a logged ceiling is used on the shared overlays, or not at all", async () => {
    const withIdeal = (own) =>
      benchmarkOn(aLog("a", withTotals([0.5, 0.5])), aLog("ideal", withTotals(own), { kind: "builtin" }));
    const [whole, partial] = [await withIdeal([1, 0.8, 0]), await withIdeal([1])];
    expect([totals(whole)[0], totals(partial)]).toEqual([["ideal (ceiling)", 0.9], [["a", 0.5]]]);
    expect(whole.warnings).toEqual([expect.stringMatching(/^No floor is available: .* 2 overlays /)]);
  });
});

describe("merging", () => {
  const shard = (index, results, options = {}) =>
    aLog("a", results, { shard: { index, count: 3 }, suite: { overlays: 3, hash: "suite" }, ...options });
  const shards = withTotals([0, 0.5, 1]).map((result, index) => shard(index + 1, [result]));

  test("shards make one agent, and a copy counts once", async () => {
    const benchmark = await benchmarkOn(...shards, shards[2]);
    expect(benchmark).toMatchObject({ complete: true, accounts: [{ scored_runs: 3 }] });
    expect(totals(benchmark)).toEqual([["a", 0.5]]);
  });

  test("a missing shard is named", async () => {
    const { complete, warnings } = await benchmarkOn(shards[0], shards[0], shards[2]);
    expect([complete, warnings[0]]).toEqual([false, "a: shard 2/3 is missing, with 1 of 3 overlays."]);
  });

  test("a second version of one shard does not stand in for another", async () => {
    const edited = aResult("o0-edited", 1);
    const plan = [{ id: edited.id, name: "o0.overlay.json", path: "o0.overlay.json" }];
    const { warnings } = await benchmarkOn(shards[0], shard(1, [edited], { plan }), shards[2]);
    expect(warnings[0]).toContain("shard 2/3 is missing");
    expect(warnings[1]).toMatch(/more than one version.*: 1 for a\.$/);
  });

  test("two files with one content are one overlay", async () => {
    const benchmark = await benchmarkOn(
      aLog("a", [aResult("o0", 1), aResult("copy", 0, { hashes: { overlay: "o0" } })]),
    );
    expect(benchmark.leaderboard).toMatchObject([{ overlays: 1, total: { mean: 0.5 } }]);
    expect(benchmark.warnings[0]).toMatch(/the same content.*: 1 for a\.$/);
  });

  test("a shard of another suite fills no gap", async () => {
    const stranger = shard(2, [aResult("o9", 1)], { suite: { overlays: 3, hash: "other" } });
    expect((await benchmarkOn(shards[0], stranger, shards[2])).warnings[0]).toMatch(
      /shard 2\/3 is missing.*other overlays/,
    );
  });

  test("an unfinished shard is named, until another log finishes it", async () => {
    const stopped = shard(2, [], { planned: ["o1"] });
    const benchmark = await benchmarkOn(shards[0], stopped, shards[2]);
    expect(benchmark).toMatchObject({ complete: false, accounts: [{ unfinished_runs: 1 }] });
    expect(benchmark.warnings[0]).toMatch(/shard 2\/3 in .*1\.jsonl is unfinished/);
    expect((await benchmarkOn(stopped, ...shards)).complete).toBe(true);
  });

  test("an error that was retried is gone, and a second answer is a repeat", async () => {
    const second = aResult("o0", 0, { finished_at: "2026-02-02T00:00:00.000Z" });
    const { leaderboard } = await benchmarkOn(
      ...[anError("o0"), aResult("o0", 1), second].map((each) => aLog("a", [each])),
    );
    expect(leaderboard).toMatchObject([{ errors: 0, overlays: 1, total: { mean: 0.5 } }]);
  });

  test.each([
    [{ disclosure: "none" }, {}, ["a (disclosure hints)", "a (disclosure none)"]],
    [{ settings: { temperature: 0.7 } }, {}, ["a (temperature unset)", "a (temperature 0.7)"]],
    [{}, { prompt: "newer" }, ["a, prompt 1", "a, prompt 2"]],
  ])("runs that differ in %j %j are never pooled", async (header, hashes, [first, second]) => {
    const benchmark = await benchmarkOn(aLog("a", withTotals([1])), aLog("a", [aResult("o0", 0, { hashes })], header));
    expect(totals(benchmark)).toEqual([
      [first, 1],
      [second, 0],
    ]);
  });

  test("a damaged line is reported", async () => {
    const { complete, warnings } = await benchmarkOn(`${aLog("a", withTotals([1]))}{"half\n`);
    expect([complete, warnings[0]]).toEqual([false, expect.stringMatching(/1 line cannot be read, from line 3/)]);
  });
});

describe("breakdowns", () => {
  const log = aLog("a", [
    aResult("o0", 1, { facts: { difficulty: "hard", cwes: ["CWE-345", "CWE-20"] } }),
    aResult("o1", 0.6),
    aResult("o2", 0.1, { facts: { layer: "network", difficulty: "medium", cwes: ["CWE-20"] } }),
    aResult("o3", 0.3, { facts: { layer: "control" } }),
    anError("o4", { facts: { layer: "planning" } }),
  ]);
  const rows = (groups) =>
    groups.map(({ name, overlays, standings: [{ total, errors }] }) => [name, overlays, total?.mean, errors]);

  test("group totals and errors", async () => {
    const { by } = await benchmarkOn(log);
    expect(rows(by.layer)).toEqual([
      ["sensors", 2, 0.8, 0],
      ["control", 1, 0.3, 0],
      ["network", 1, 0.1, 0],
      ["planning", 0, undefined, 1],
    ]);
    expect(rows(by.cwe)).toEqual([
      ["CWE-345", 3, near(1.9 / 3), 1],
      ["CWE-20", 2, 0.55, 0],
    ]);
    expect(by.difficulty.map(({ name }) => name)).toEqual(["easy", "medium", "hard"]);
  });

  test("name the weakest layers, of which one with only errors is none", async () => {
    const [{ weakest_layers }] = (await benchmarkOn(log)).leaderboard;
    expect(weakest_layers.map(({ layer }) => layer)).toEqual(["network", "control"]);
  });

  test.skipIf(!hasShared)("mark MITRE's Top 25", () => {
    expect(TOP_25).toEqual(JSON.parse(readFileSync(join(SHARED, "data/cwe-4.19.1.json"), "utf8")).top25.ids);
  });
});

describe("the page", () => {
  test("stays small however much the logs hold, and keeps the worst runs", async () => {
    const turns = Array.from({ length: 10 }, (_, turn) => aTurn(turn + 1, "CWE-1", "why ".repeat(100)));
    const results = Array.from({ length: 3000 }, (_, index) => aResult(`o${index}`, 1 - index / 3000, { turns }));
    const { text } = await reportOn([aLog("a", [...results, anError("failed")])], { format: "html" });
    expect(text.length).toBeLessThan(4_200_000);
    expect(text).toMatch(/the worst \d+ of 3001 runs/);
    expect(["failed", "o2999", "o0"].map((id) => text.includes(`${id}.overlay.json`))).toEqual([true, true, false]);
  });

  test("is drawn when nothing was scored", async () => {
    const { text } = await reportOn([aLog("a", [anError("o0")])], { format: "html" });
    expect(text).toContain("a scored no overlay");
  });
});
