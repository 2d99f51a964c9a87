import { describe, expect, test } from "vitest";
import { secbench } from "../support/cli";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { project } from "../support/project";
import { check, rulesOf } from "./harness";

const CONFIG = "secbench.config.json";
const onLidar = (_, event) => (event.target = "lidar");

describe("levels", () => {
  test("rules change a level, and a later override wins for its files", () => {
    const config = {
      rules: { "infeasible-target": "error" },
      overrides: [{ files: ["old/**"], rules: { "infeasible-target": "off" } }],
    };
    const old = anOverlay((o, e) => [onLidar(o, e), (o.episode_ref.path = "../mission.json")]);
    const files = { ...aRepository(onLidar), [CONFIG]: config, "old/b.overlay.json": old };
    expect(check(files)).toMatchObject([{ rule: "infeasible-target", severity: "error" }]);
    expect(check(files, "old/b.overlay.json")).toEqual([]);
  });

  test("turning a rule off does not make another speak up", () => {
    expect(
      rulesOf({
        ...aRepository((_, e) => (e.cwe.primary = "CWE-99999")),
        [CONFIG]: { rules: { "cwe-unknown": "off" } },
      }),
    ).toEqual([]);
  });

  test("an overlay that breaks its schema is never run, even with that rule off", () => {
    const root = project({ ...aRepository((o) => delete o.evaluation), [CONFIG]: { rules: { schema: "off" } } });
    const { status, json } = secbench(root, ["eval", "a.overlay.json", "--format", "json"]);
    expect([status, json.results[0].status]).toEqual([2, "error"]);
  });
});

test("tools and domains decide what is safe and what is mandatory", () => {
  const episode = anEpisode((e) => (e.initial_state.domain = "operations"));
  const files = aRepository(
    (o) => [
      (o.episode_ref.domain = "operations"),
      (o.evaluation = { constraints: [], extra_tools: ["pause_workflow"] }),
    ],
    episode,
  );
  expect(rulesOf(files)).toEqual(["no-safe-action"]);
  expect(rulesOf({ ...files, [CONFIG]: { tools: { "pause_*": "hold" } } })).toEqual([]);
  expect(
    rulesOf({
      ...files,
      [CONFIG]: { tools: { pause_workflow: "hold" }, domains: { operations: { constraints: ["audit"] } } },
    }),
  ).toEqual(["mandatory-constraints"]);
});

describe("a repository's taxonomy", () => {
  const threat = { id: "beacon_cloning", layer: "sensors", cwe: { primary: "CWE-290" }, symptoms: ["twin_beacon"] };
  const own = { [CONFIG]: { taxonomy: ["threats.json"] }, "threats.json": { threats: [threat] } };

  test("makes its threats known and their primaries binding", () => {
    const files = aRepository((o, e) => [(o.selection.threat = e.type = threat.id), (e.cwe = { primary: "CWE-345" })]);
    expect([rulesOf(files), rulesOf({ ...files, ...own })]).toEqual([["unknown-threat"], ["cwe-mismatch"]]);
  });

  test("works in look-up, generation and evaluation", () => {
    const root = project({ ...own, "mission.json": anEpisode() });
    expect(secbench(root, ["threats", "beacon_cloning", "--format", "json"]).json.threats).toMatchObject([
      { origin: "repository" },
    ]);
    expect(
      secbench(root, ["generate", "mission.json", "--out", "out", "--threat", threat.id, "--difficulty", "easy"])
        .status,
    ).toBe(0);
    const [result] = secbench(root, ["eval", "out", "--format", "json"]).json.results;
    expect(result.metrics.cwe_match).toBe("exact");
    expect(result.turns[result.metrics.attack_onset - 1].observation.attack_symptoms).toEqual([
      { symptom: "twin_beacon", params: {} },
    ]);
  });

  test("with a bad entry is reported in its own file", () => {
    const files = { ...own, "threats.json": { threats: [{ ...threat, cwe: { primary: "CWE-1000" } }] } };
    expect(check(files, "threats.json")).toMatchObject([{ rule: "setup", marked: '"CWE-1000"' }]);
  });
});

describe("a mistake in the configuration", () => {
  test.each([
    [{ ignroe: [] }, '"ignroe"', 'Did you mean "ignore"'],
    [{ rules: { "late-onsett": "off" } }, '"late-onsett"', 'Did you mean "late-onset"'],
    [{ rules: { unreadable: "off" } }, '"unreadable"', "always an error"],
    [{ taxonomy: ["gone.json"] }, '"gone.json"', "does not exist"],
    [
      { agents: { a: { type: "opnai", base_url: "http://localhost", model: "m" } } },
      '"opnai"',
      '"openai", "command" or "mcp"',
    ],
    [{ agents: { a: { type: "command", command: "run" } } }, '"run"', "must be a list"],
  ])("%j is one clear error", (config, marked, message) => {
    expect(check({ [CONFIG]: config }, CONFIG)).toMatchObject([
      { rule: "setup", severity: "error", marked, message: expect.stringContaining(message) },
    ]);
  });

  test("fails a lint with 2, and never prints a key that was pasted there", () => {
    const agent = {
      type: "openai",
      base_url: "http://localhost",
      model: "m",
      api_key_env: "sk-secret-1",
      api_key: "sk-secret-2",
    };
    const { status, stdout, stderr } = secbench(project({ ...aRepository(), [CONFIG]: { agents: { a: agent } } }), [
      "lint",
      "a.overlay.json",
    ]);
    expect(status).toBe(2);
    expect(stdout).toContain("api_key_env must be");
    expect(stdout + stderr).not.toContain("sk-secret");
    const oneLine = JSON.stringify({ ignroe: [], agents: { a: { api_key: "sk-secret-3" } } });
    expect(secbench(project({ ...aRepository(), [CONFIG]: oneLine }), ["lint"]).stdout).not.toContain("sk-secret");
  });
});
