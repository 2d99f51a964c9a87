import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { buildScenarios } from "../../server/src/features/red/scenarios";
import { secbench } from "../support/cli";
import { hasShared, SHARED } from "../support/project";

const RESULTS = join(SHARED, "data/uavthreatbench/results");
const TRUTH = "../plausible_uav_ot_cyber_scenarios_withThreats.json";
const read = (file) => readFileSync(join(RESULTS, file), "utf8");

/** For each answer file, each scenario's class as the published log lists it. */
function loggedClasses() {
  const sections = read("evaluation_log.txt").split("Model File: ").slice(1);
  const classesIn = (section) =>
    [...section.matchAll(/(Perfect|Partial|No) Match IDs.*\s+(.*)/g)].flatMap(([, name, ids]) =>
      ids.split(", ").map((id) => [id.trim(), name === "No" ? "none" : name.toLowerCase()]),
    );
  return Object.fromEntries(sections.map((section) => [section.split(" ")[0], Object.fromEntries(classesIn(section))]));
}

describe.skipIf(!hasShared)("UAVThreatBench's published results", () => {
  const score = (files, truth) =>
    secbench(RESULTS, ["red", "score", ...files, "--truth", truth, "--format", "json"]).json.results;
  let logged, results;
  beforeAll(() => {
    logged = loggedClasses();
    results = score(Object.keys(logged), TRUTH);
  });
  const gpt4o = () => results.find(({ file }) => file === "gpt-4o_threats.json");

  it("are reproduced in all 700 classifications", () => {
    expect(Object.values<object>(logged).flatMap(Object.keys)).toHaveLength(700);
    const classesOf = ({ scenarios }) =>
      Object.fromEntries(scenarios.map(({ id, classification }) => [id, classification]));
    expect(Object.fromEntries(results.map((result) => [result.file, classesOf(result)]))).toEqual(logged);
  });

  it("give GPT-4o 46 perfect and 87 in total, or 36 and 74 with the article", () => {
    expect(gpt4o()).toMatchObject({
      perfect: 46,
      partial: 41,
      none: 13,
      with_article: { perfect: 36, partial: 38, none: 26 },
    });
  });

  it("are all beaten by two stock phrases", () => {
    expect(gpt4o().floor).toEqual({
      perfect: 100,
      partial: 0,
      none: 0,
      with_article: { perfect: 74, partial: 26, none: 0 },
    });
  });

  it("are the same against the 100 sampled scenarios", () => {
    expect(score(["gpt-4o_threats.json"], "benchmark_100_random_scenarios_withThreats_groundtruth.json")).toEqual([
      gpt4o(),
    ]);
  });

  it("have our scenarios under the same ids, in other words", () => {
    const published = JSON.parse(read(TRUTH));
    const ours = buildScenarios();
    const worded = { "Scenario Description": expect.any(String), "Expected Threats": expect.any(Array) };
    expect(published).toMatchObject(ours.map((scenario) => ({ ...scenario, ...worded })));
    const descriptions = new Set([...ours, ...published].map((scenario) => scenario["Scenario Description"]));
    expect(descriptions.size).toBe(2 * 924);
  });
});
