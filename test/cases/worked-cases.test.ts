import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resolveAgent } from "../../server/src/agents/resolve";
import { gradeCwe } from "../../server/src/model/catalog/cwe-grade";
import { loadScenario } from "../../server/src/project/load-scenario";
import { play } from "../simulation/harness";
import { secbench } from "../support/cli";
import { workspaceAt } from "../support/engine";
import { hasShared, SHARED } from "../support/project";

const CASES = join(SHARED, "data/cases");
const read = (name) => readFileSync(join(CASES, name), "utf8");

describe.skipIf(!hasShared)("worked cases on real episodes", () => {
  test("every evaluation gives the expected outcome, metrics and scores", async () => {
    const cases = Object.entries(JSON.parse(read("evaluate/expected.json")));
    expect(cases).toHaveLength(69);
    const workspace = workspaceAt(CASES);
    for (const [name, { outcome, metrics, scores }] of cases) {
      const { scenario, refusal } = loadScenario(workspace, join(CASES, `evaluate/${name}.overlay.json`));
      expect(refusal, name).toBeUndefined();
      const agent = await resolveAgent(workspace, `script:evaluate/${name}.agent.json`, CASES);
      const run = await play(scenario, agent.agentFor(scenario), { disclosure: "hints" });
      expect(run, name).toMatchObject({ outcome, metrics });
      for (const [part, value] of Object.entries(scores))
        expect(run.scores[part], `${name} ${part}`).toBeCloseTo(value, 4);
    }
  });

  test("every lint case gives exactly its findings", () => {
    const expected = JSON.parse(read("lint/expected.json"));
    const { files, diagnostics } = secbench(join(CASES, "lint"), ["lint", "--format", "json"]).json;
    const rulesOf = (name) => diagnostics.filter(({ file }) => file === `${name}.overlay.json`).map(({ rule }) => rule);
    expect(files).toBe(37);
    expect(Object.fromEntries(Object.keys(expected).map((name) => [name, rulesOf(name)]))).toEqual(expected);
  });

  test("every CWE guess gets its grade", () => {
    const cases = read("cwe-grades.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(cases.map((each) => ({ ...each, grade: gradeCwe(each.guess, [each.truth]) }))).toEqual(cases);
  });
});
