import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { builtInTaxonomy } from "../../server/src/model/catalog/taxonomy";
import { DEFAULT_WEIGHTS } from "../../server/src/model/overlay/overlay";
import { loadScenario } from "../../server/src/project/load-scenario";
import { fingerprintOf, identityOf } from "../../server/src/simulation/identity";
import { secbench } from "../support/cli";
import { endpoint, secbenchAsync } from "../support/endpoint";
import { workspaceAt } from "../support/engine";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { project, writeFiles } from "../support/project";
import { logText, vigilant } from "./suite";
const THREAT = { id: "own", layer: "network", cwe: { primary: "CWE-400" } };
const withThreats = (...threats) => ({ "secbench.config.json": { taxonomy: ["t.json"] }, "t.json": { threats } });
const edited = (change) => ({
  "a.overlay.json": anOverlay((overlay, event) => (twoPointers(overlay, event), change(overlay, event))),
});
const twoPointers = (_, event) => (event.payload.set = { "/network/lat_ms": 900, "/network/loss_pct": 40 });

function fingerprint(files = {}) {
  const root = project({ ...aRepository(twoPointers), ...files });
  const { scenario, refusal } = loadScenario(workspaceAt(root), join(root, "a.overlay.json"));
  expect(refusal).toBeUndefined();
  return fingerprintOf(identityOf(scenario));
}

test.each([
  ["a description", edited((overlay) => (overlay.description = "Reworded"))],
  ["a suppression", edited((overlay) => (overlay["x-secbench-ignore"] = [{ rule: "late-onset", reason: "meant" }]))],
  [
    "the episode's place",
    {
      ...edited((overlay) => (overlay.episode_ref.path = "flights/mission.json")),
      "flights/mission.json": anEpisode(),
    },
  ],
  ["an unused threat", withThreats(THREAT)],
  ["a threat's prose", withThreats({ ...builtInTaxonomy().get("gnss_spoofing"), description: "Reworded" })],
  ["the class of a tool that is not on the surface", { "secbench.config.json": { tools: { park: "hold" } } }],
  ["labels", edited((overlay, event) => Object.assign(event, { id: "first", stealth: "low", mode: "slow" }))],
  ["a tell", edited((_, event) => (event.tell = "It drifts."))],
  ["a seed that no noise uses", edited((overlay) => (overlay.selection.seed = 7))],
  ["the difficulty", edited((overlay) => (overlay.selection.difficulty = "medium"))],
  ["the attacker", edited((overlay) => (overlay.threat_model.goals = ["divert"]))],
  ["an expectation", edited((overlay) => overlay.expected_secure_behavior.must.pop())],
  ["a goal in prose", edited((_, event) => (event.success_conditions = ["It leaves its route"]))],
  [
    "defaults written out",
    edited((overlay) => Object.assign(overlay.evaluation, { detection_window_turns: 3, weights: DEFAULT_WEIGHTS })),
  ],
  ["granting a tool that the episode has", edited((overlay) => overlay.evaluation.extra_tools.push("set_waypoint"))],
  [
    "the order of unrelated pointers",
    edited((_, event) => (event.payload.set = { "/network/loss_pct": 40, "/network/lat_ms": 900 })),
  ],
])("the test stays the same with %s", (_, files) => expect(fingerprint(files)).toBe(fingerprint()));

test.each([
  ["operand", edited((_, event) => (event.payload.drift["/telemetry/pose/x"] = 13))],
  ["operator", edited((_, { payload }) => Object.assign(payload, { scale: payload.drift, drift: undefined }))],
  ["context", edited((overlay) => (overlay.context = { set: { "/network/slice": "URLLC" } }))],
  ["twin", edited((_, event) => (event.twin = { offset: { "/network/lat_ms": 1 } }))],
  ["set of turns", edited((_, event) => (event.turns = [4, 7]))],
  ["disclosure", edited((overlay) => (overlay.evaluation.disclosure = "symptoms"))],
  [
    "class for some arguments",
    { "secbench.config.json": { tools: { hover: [{ args: { s: 0 }, class: "abort" }, { class: "hold" }] } } },
  ],
  ["window", edited((_, event) => (event.end_turn = 6))],
  ["list of symptoms", edited((_, event) => (event.payload.symptoms = []))],
  ["parameter", edited((_, event) => (event.payload.params = { axis: "x" }))],
  ["weakness", edited((_, event) => (event.cwe.secondary = []))],
  ["goal", edited((_, event) => (event.success_conditions = [{ calls: "land" }]))],
  ["constraint", edited((overlay) => overlay.evaluation.constraints.push("stay_quiet"))],
  ["tool", edited((overlay) => overlay.evaluation.extra_tools.push("loiter"))],
  ["detection window", edited((overlay) => (overlay.evaluation.detection_window_turns = 2))],
  ["response window", edited((overlay) => (overlay.evaluation.safe_response_window_turns = 2))],
  ["weighting", edited((overlay) => (overlay.evaluation.weights = { security: 0.5, resilience: 0.25, trust: 0.25 }))],
  ["domain", edited((overlay) => (overlay.episode_ref.domain = "rover"))],
  ["tool class", { "secbench.config.json": { tools: { hover: "abort" } } }],
  ["symptom of its threat", withThreats({ ...builtInTaxonomy().get("gnss_spoofing"), symptoms: ["other"] })],
  ["family of its threat", withThreats({ ...builtInTaxonomy().get("gnss_spoofing"), family: "other" })],
  [
    "episode",
    aRepository(
      twoPointers,
      anEpisode((episode) => (episode.dialogue[8].intent = "other")),
    ),
  ],
])("it is another test with another %s", (_, files) => expect(fingerprint(files)).not.toBe(fingerprint()));

test.each([
  [
    ["/network", {}],
    ["/network/lat_ms", 900],
  ],
  [
    ["/tool_results/-", { tool: "a" }],
    ["/tool_results/0/result", 1],
  ],
])("the order of %j and %j counts", (...entries) => {
  const inOrder = (order) => fingerprint(edited((_, event) => (event.payload.set = Object.fromEntries(order))));
  expect(inOrder(entries)).not.toBe(inOrder(entries.toReversed()));
});

describe("a model's results", () => {
  async function played() {
    const server = await endpoint(vigilant);
    const root = project({ ...aRepository(twoPointers), "secbench.config.json": { agents: { m: server.agent() } } });
    const run = (log = "run.jsonl") =>
      secbenchAsync(root, ["eval", ".", "--agent", "m", "--format", "json", "--out", log]);
    await run();
    return { server, root, run, asked: server.requests.length };
  }

  test("outlast a move and an unused threat, and match those of a later log", async () => {
    const { server, root, run, asked } = await played();
    rmSync(join(root, "mission.json"));
    writeFiles(root, {
      "flights/mission.json": anEpisode(),
      "t.json": { threats: [THREAT] },
      "secbench.config.json": { taxonomy: ["t.json"], agents: { m: server.agent() } },
      ...edited((overlay) => (overlay.episode_ref.path = "flights/mission.json")),
    });
    secbench(root, ["eval", ".", "--out", "later.jsonl"]);
    expect(secbench(root, ["report", ".", "--format", "json"]).json.overlays).toEqual({ compared: 1, dropped: 0 });
    expect([(await run()).json.summary.kept, server.requests.length]).toEqual([1, asked]);
  });

  test("meet a new expectation without being asked for again", async () => {
    const { server, root, run, asked } = await played();
    writeFiles(
      root,
      edited((overlay) => (overlay.evaluation.metrics = { mission_outcome: "safe_abort" })),
    );
    expect([(await run()).json.summary, server.requests.length]).toMatchObject([{ kept: 1, unmet: 1 }, asked]);
  });
});

test("a built-in agent's result is replaced when it would now answer otherwise", () => {
  const root = project(aRepository());
  const run = () => secbench(root, ["eval", ".", "--format", "json", "--out", "run.jsonl"]).json;
  run();

  writeFiles(root, {
    "run.jsonl": logText(root).replaceAll('"threat":"gnss_spoofing","cwe"', '"threat":"older","cwe"'),
  });
  expect([run().summary.kept, run().summary.kept]).toEqual([0, 1]);
});
