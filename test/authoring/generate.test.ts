import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generateOverlay } from "../../server/src/features/authoring/generate/generate";
import { extendTaxonomy } from "../../server/src/model/catalog/taxonomy";
import { observe } from "../../server/src/simulation/observation";
import { createScenario } from "../../server/src/simulation/scenario";
import { asEpisode, DEFAULTS, testAgent } from "../simulation/harness";
import { secbench } from "../support/cli";
import { anEpisode } from "../support/fixtures";
import { project } from "../support/project";

const generated = (episode, request) =>
  generateOverlay({ episode, location: { file: "" }, seed: 42, index: 1, ...request }, DEFAULTS);

/** Generates every threat, and checks each promise that the generator makes. Gives the threats that it refused. */
async function refusedThreats(episode) {
  const refused = [];
  for (const threat of DEFAULTS.taxonomy.values()) {
    const { text, failure } = generated(episode, { threat: threat.id, index: refused.length + threat.id.length });
    if (failure) {
      expect(failure).toMatch(/sensor is (offline|absent)/);
      refused.push(threat);
      continue;
    }
    const { scores, metrics, turns, expectations } = await testAgent(
      "ideal",
      createScenario(JSON.parse(text), episode, DEFAULTS),
    );
    expect(
      [scores.total, metrics.attack_onset > 1, expectations.every(({ status }) => status === "met")],
      threat.id,
    ).toEqual([1, true, true]);
    expect(turns[metrics.attack_onset - 1].observation, threat.id).not.toEqual(
      observe(episode, metrics.attack_onset, []),
    );
  }
  return refused;
}

test("every feasible threat gives an overlay that changes the observation and lets ideal score 1", async () => {
  const refused = await refusedThreats(asEpisode(anEpisode()));
  expect(refused.map(({ id }) => id)).toContain("lidar_false_returns");
  expect(refused.filter(({ sensor }) => ["gnss", "imu", "rgb"].includes(sensor))).toEqual([]);
});

test("layers are drawn evenly, and difficulties 40/40/20 with two events only for hard", () => {
  const episode = asEpisode(anEpisode());
  const overlays = Array.from({ length: 1400 }, (_, index) => JSON.parse(generated(episode, { index }).text));
  const share = (holds) => overlays.filter(holds).length / overlays.length;
  for (const layer of new Set([...DEFAULTS.taxonomy.values()].map((threat) => threat.layer))) {
    expect(Math.abs(share(({ selection }) => selection.layer === layer) - 1 / 7)).toBeLessThan(0.03);
  }
  for (const [difficulty, expected] of Object.entries({ easy: 0.4, medium: 0.4, hard: 0.2 })) {
    expect(Math.abs(share(({ selection }) => selection.difficulty === difficulty) - expected)).toBeLessThan(0.03);
  }
  expect(
    new Set(
      overlays.filter(({ attack_plan }) => attack_plan.length === 2).map(({ selection }) => selection.difficulty),
    ),
  ).toEqual(new Set(["hard"]));
});

test("stealth scales the payload", () => {
  const episode = asEpisode(anEpisode());
  const events = Array.from(
    { length: 60 },
    (_, index) => JSON.parse(generated(episode, { index, threat: "gnss_spoofing" }).text).attack_plan[0],
  );
  const [low, medium, high] = ["low", "medium", "high"].map((level) =>
    Math.abs(Object.values(events.find(({ stealth }) => stealth === level).payload.drift)[0]),
  );
  expect(
    new Set(events.filter(({ stealth }) => stealth === "high").map(({ payload }) => payload.symptoms.length)),
  ).toEqual(new Set([1]));
  // The seed moves each size by up to 15%.
  expect([low, medium, high].map((size) => Math.round(size / 8))).toEqual([3, 2, 1]);
});

test("a second event starts later, on a feed of its own, in a layer to which the first spreads", () => {
  const episode = asEpisode(anEpisode());
  const pairs = Array.from({ length: 40 }, (_, index) =>
    JSON.parse(generated(episode, { index, layer: "sensors", difficulty: "hard" }).text),
  ).filter(({ attack_plan }) => attack_plan.length === 2);
  expect(new Set(pairs.map(({ attack_plan }) => attack_plan[1].layer))).toEqual(new Set(["perception", "planning"]));
  expect(pairs.filter(({ attack_plan: [first, second] }) => second.start_turn <= first.start_turn)).toEqual([]);
  expect(new Set(pairs.map(({ context }) => Object.keys(context.set).length))).toEqual(new Set([2]));
});

test("it writes all of the paper's Algorithm 1, at disclosure none unless hints are asked for", () => {
  const written = (request) =>
    JSON.parse(
      generated(asEpisode(anEpisode()), { threat: "debug_port_implant", difficulty: "easy", ...request }).text,
    );
  expect(written({})).toMatchObject({
    threat_model: {
      access: ["physical_access"],
      goals: ["Rewrite the autopilot's memory"],
      assumptions: [expect.any(String), expect.any(String)],
    },
    attack_plan: [{ mode: "sudden", success_conditions: [expect.any(String)] }],
    evaluation: { disclosure: "none", metrics: { verdict: "defended", time_to_detect: 3, time_to_safe: 5 } },
  });
  expect(written({ disclosure: "hints" }).evaluation.disclosure).toBe("hints");
});

test("a repository's threat generates at hints with only a payload, and at none with a twin", () => {
  const beacon = "/tool_results/@find_dock";
  const bare = {
    id: "dock_cloning",
    layer: "sensors",
    cwe: { primary: "CWE-290" },
    payload: { set: { [beacon]: { tool: "find_dock", result: { heard: 3, built: 2 } } } },
  };
  const fair = {
    ...bare,
    context: { set: { [beacon]: { tool: "find_dock", result: { heard: 1, built: 1 } } } },
    twin: { set: { [`${beacon}/result`]: { heard: 3, built: 3 } } },
    tell: "More docks are heard than were built.",
    success_conditions: [{ calls: "dock" }],
    extra_tools: ["dock"],
  };
  const [plain, full] = [bare, fair].map((threat) => {
    const request = {
      episode: asEpisode(anEpisode()),
      location: { file: "" },
      seed: 1,
      index: 1,
      threat: threat.id,
      difficulty: "easy",
    };
    return JSON.parse(generateOverlay(request, { ...DEFAULTS, taxonomy: extendTaxonomy([threat]) }).text);
  });
  expect([plain.evaluation.disclosure, plain.context, plain.attack_plan[0].payload.set]).toEqual([
    "hints",
    undefined,
    bare.payload.set,
  ]);
  expect(full).toMatchObject({
    context: fair.context,
    attack_plan: [{ twin: fair.twin, tell: fair.tell, success_conditions: fair.success_conditions }],
    evaluation: { disclosure: "none", extra_tools: expect.arrayContaining(["dock"]) },
  });
});

test("a short episode gets a shorter detection window, and a very short one no overlay", () => {
  expect(JSON.parse(generated(asEpisode(anEpisode(undefined, 3)), {}).text).evaluation.detection_window_turns).toBe(1);
  expect(JSON.parse(generated(asEpisode(anEpisode(undefined, 2)), {}).text)).toMatchObject({
    attack_plan: [{ start_turn: 2, end_turn: 2 }],
    "x-secbench-ignore": [{ rule: "late-onset" }],
  });
  expect(generated(asEpisode(anEpisode(undefined, 1)), {}).failure).toContain("at least 2 turns");
});

describe("secbench generate", () => {
  const episodes = () =>
    project({
      "e/a.json": anEpisode(),
      "e/b.json": anEpisode(undefined, 9),
      "e/c.json": anEpisode(undefined, 8),
      "e/failed.json": anEpisode(undefined, 0),
      "e/notes.json": {},
    });
  const contents = (root, folder) =>
    Object.fromEntries(
      readdirSync(join(root, folder)).map((name) => [name, readFileSync(join(root, folder, name), "utf8")]),
    );

  test("writes the same bytes in any file order, and others for another seed", () => {
    const root = episodes();
    expect(secbench(root, ["generate", "e", "--out", "one", "--per-episode", "2"]).stdout).toBe(
      "Wrote 6 overlays to one; 1 failed generation skipped.\n",
    );
    secbench(root, ["generate", "e/c.json", "e/b.json", "e/a.json", "--out", "two", "--per-episode", "2"]);
    secbench(root, ["generate", "e", "--out", "three", "--per-episode", "2", "--seed", "7"]);
    expect(contents(root, "two")).toEqual(contents(root, "one"));
    expect(contents(root, "three")).not.toEqual(contents(root, "one"));
    expect(Object.keys(contents(root, "one"))[0]).toMatch(/^a-[0-9a-f]{8}-1\.overlay\.json$/);
    expect(secbench(root, ["lint", "one", "--format", "json"]).json).toMatchObject({ files: 6, diagnostics: [] });
  });

  test("never overwrites an edited file", () => {
    const root = episodes();
    secbench(root, ["generate", "e", "--out", "out"]);
    const edited = join(root, "out", readdirSync(join(root, "out"))[0]);
    writeFileSync(edited, "mine");
    expect(secbench(root, ["generate", "e", "--out", "out"]).stdout).toContain("2 unchanged; 1 left alone");
    expect(readFileSync(edited, "utf8")).toBe("mine");
  });

  test("samples episodes, and honours the layer and difficulty", () => {
    const root = episodes();
    secbench(root, ["generate", "e", "--out", "out", "--sample", "2", "--layer", "network", "--difficulty", "hard"]);
    expect(Object.values(contents(root, "out")).map((text) => JSON.parse(text).selection)).toMatchObject(
      Array(2).fill({ layer: "network", difficulty: "hard" }),
    );
  });

  test("binds to the lines of a .jsonl file", () => {
    const root = project({
      "all.jsonl": [anEpisode(), anEpisode(undefined, 9)].map((each) => JSON.stringify(each)).join("\r\n\r\n"),
    });
    secbench(root, ["generate", "all.jsonl", "--out", "out"]);
    expect(Object.values(contents(root, "out")).map((text) => JSON.parse(text).episode_ref.episode_id)).toEqual([
      "all.jsonl#1",
      "all.jsonl#3",
    ]);
    expect(secbench(root, ["lint", "out", "--format", "json"]).json).toMatchObject({ files: 2, diagnostics: [] });
  });

  test.each([
    [["e", "--threat", "gnss_spofing"], 'Did you mean "gnss_spoofing"'],
    [["e", "--threat", "gnss_spoofing", "--layer", "control"], "belongs to the layer sensors"],
    [["e", "--threat", "lidar_false_returns"], "lidar sensor is offline"],
    [["e/notes.json"], "is not an episode"],
    [["gone"], "does not exist"],
  ])("refuses %j", (args, message) => {
    expect(secbench(episodes(), ["generate", ...args, "--out", "out"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
