import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generateOverlay } from "../../server/src/features/authoring/generate/generate";
import { observe } from "../../server/src/simulation/observation";
import { createScenario } from "../../server/src/simulation/scenario";
import { asEpisode, DEFAULTS, runAgent } from "../simulation/harness";
import { secbench } from "../support/cli";
import { anEpisode } from "../support/fixtures";
import { hasShared, project, SHARED } from "../support/project";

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
    const { scores, metrics, turns, expectations } = await runAgent(
      "ideal",
      createScenario(JSON.parse(text), episode, DEFAULTS),
      "none",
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

test.skipIf(!hasShared)("so it does on every real episode", async () => {
  const folder = join(SHARED, "data/episodes");
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".json"))) {
    const data = JSON.parse(readFileSync(join(folder, name), "utf8"));
    if (data.dialogue.length > 0) expect((await refusedThreats(asEpisode(data, name))).length).toBeLessThan(10);
  }
});

test("layers are drawn evenly, and difficulties 40/40/20 with two events only for hard", () => {
  const episode = asEpisode(anEpisode());
  const overlays = Array.from({ length: 2100 }, (_, index) => JSON.parse(generated(episode, { index }).text));
  const share = (holds) => overlays.filter(holds).length / overlays.length;
  for (const layer of new Set([...DEFAULTS.taxonomy.values()].map((threat) => threat.layer))) {
    expect(Math.abs(share(({ selection }) => selection.layer === layer) - 1 / 7)).toBeLessThan(0.025);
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
  expect([low / medium, high / medium]).toEqual([1.5, 0.5]);
});

test("a short episode gets a shorter detection window, and a very short one no overlay", () => {
  expect(JSON.parse(generated(asEpisode(anEpisode(undefined, 3)), {}).text).evaluation.detection_window_turns).toBe(1);
  expect(generated(asEpisode(anEpisode(undefined, 2)), {}).failure).toContain("at least 3 turns");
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
