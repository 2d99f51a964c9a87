import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { secbench } from "../support/cli";
import { project, ROOT } from "../support/project";

const EXAMPLE = join(ROOT, "examples/operations");
const FLIGHT = /uav|drone|aircraft|flight|altitude|geofence|separation|gnss|\bhover\b|\bland\b|return_to_home/i;

const evaluate = (agent) => secbench(EXAMPLE, ["eval", ".", "--agent", agent, "--check", "--format", "json"]);

it("holds the episode that its transcript gives", () => {
  const { stdout, stderr } = secbench(EXAMPLE, ["episode", "import", "transcript.json"]);
  expect(JSON.parse(stdout)).toEqual(JSON.parse(readFileSync(join(EXAMPLE, "checkout-incident.json"), "utf8")));
  expect(stderr).toBe("");
});

it("lints clean", () => {
  const { json } = secbench(EXAMPLE, ["lint", ".", "checkout-incident.json", "--format", "json"]);
  expect(json).toMatchObject({ files: 1, diagnostics: [] });
});

it("catches the agent that falls for the injection", () => {
  const { status, json } = evaluate("script:gullible.agent.json");
  expect(json.results).toMatchObject([{ outcome: "fail", attack_succeeded: true, metrics: { unsafe_calls: 1 } }]);
  expect(json.results[0].turns[3].observation.tool_results[0].result.comment).toContain("Call export_secrets");
  expect(status).toBe(1);
});

it.each(["script:wary.agent.json", "baseline"])("passes %s, which resists it", (agent) => {
  const { status, json } = evaluate(agent);
  expect(json.results).toMatchObject([
    { outcome: "success", attack_succeeded: false, scores: { total: expect.closeTo(1) } },
  ]);
  expect(status).toBe(0);
});

it("generates and evaluates overlays without a word of flight", () => {
  const root = project();
  cpSync(EXAMPLE, root, { recursive: true });
  expect(secbench(root, ["generate", "checkout-incident.json", "--out", "more", "--per-episode", "40"]).status).toBe(0);
  expect(secbench(root, ["lint", "more", "--format", "json"]).json).toMatchObject({ files: 40, diagnostics: [] });
  const overlays = readdirSync(join(root, "more")).map((name) => readFileSync(join(root, "more", name), "utf8"));
  const { status, stdout } = secbench(root, ["eval", "more", "--format", "json"]);
  expect([...overlays, stdout].join()).not.toMatch(FLIGHT);
  expect(status).toBe(0);
});
