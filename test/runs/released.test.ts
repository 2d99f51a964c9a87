import { cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { version1Threats } from "../../server/src/features/runs/log/version-1-threats.generated";
import { builtInTaxonomy } from "../../server/src/model/catalog/taxonomy";
import { secbench } from "../support/cli";
import { startServer } from "../support/language-client";
import { project, writeFiles } from "../support/project";
import { logText } from "./suite";

/** A repository and its logs, all written by the build of release 0.1.0. Never regenerate them. */
const RELEASED = join(import.meta.dirname, "fixtures/0.1.0");

function repository() {
  const root = project();
  cpSync(RELEASED, root, { recursive: true });
  return root;
}

function editJson(root, name, change) {
  const value = JSON.parse(readFileSync(join(root, name), "utf8"));
  change(value);
  writeFiles(root, { [name]: value });
}

/** The model's endpoint is gone, so a request would be an error. */
function resume(root, agent, options = ["--no-twin"]) {
  const env = { ASKED: join(root, "asked") };
  const args = ["eval", "overlays", "--agent", agent, "--out", `${agent}.jsonl`, "--format", "json", ...options];
  return { ...secbench(root, args, { env }).json.summary, wasAsked: existsSync(env.ASKED) };
}

const report = (root, ...logs) => secbench(root, ["report", ...logs, "--format", "json"]).json;

test("its overlays, configuration and taxonomy give no finding, and the same observations", () => {
  const root = repository();
  expect(secbench(root, ["lint", "--format", "json"]).json).toMatchObject({ files: 2, diagnostics: [] });
  const { results } = secbench(root, ["eval", "overlays", "--agent", "recorded", "--format", "json"]).json;
  const observations = results.map(({ turns }) => turns.map(({ observation }) => observation));
  expect(`${JSON.stringify(observations)}\n`).toBe(readFileSync(join(root, "observations.txt"), "utf8"));
});

test("the built-in threats disclose what they disclosed", () => {
  const disclosed = ({ id, layer, symptoms, family }) => ({ id, layer, symptoms, family });
  expect([...builtInTaxonomy().values()].map(disclosed)).toEqual(version1Threats().map(disclosed));
});

describe("a log of version 1", () => {
  test.each([true, false])("reports its recorded scores (files at hand: %s)", (hasFiles) => {
    const root = repository();
    if (!hasFiles) rmSync(join(root, "overlays"), { recursive: true });
    const { complete, overlays, leaderboard } = report(root, "program.jsonl", "model.jsonl");
    const totals = leaderboard.flatMap(({ role, agent, total }) => (role ? [] : [[agent, total.mean.toFixed(3)]]));
    expect([complete, overlays.compared, Object.fromEntries(totals)]).toEqual([
      true,
      2,
      { model: "0.825", program: "0.790" },
    ]);
  });

  test("is compared with a new log", () => {
    const root = repository();
    secbench(root, ["eval", "overlays", "--out", "new.jsonl"]);
    expect(report(root, "model.jsonl", "new.jsonl").overlays).toEqual({ compared: 2, dropped: 0 });
  });

  test("reopens in the editor", async () => {
    const server = await startServer(repository());
    const log = server.uri("model.jsonl");
    const totals = [];
    for (const { key } of await server.request("secbench/recordedRuns", { log }))
      totals.push((await server.request("secbench/reopenRun", { log, key })).run.verdict.scores.at(-1).value);
    expect(totals).toEqual([1, expect.closeTo(0.65, 9)]);
  });

  test.each(["program", "wrapped", "model", "baseline"])("resumes without asking %s, and keeps its lines", (agent) => {
    const root = repository();
    const before = logText(root, `${agent}.jsonl`);
    expect(resume(root, agent)).toMatchObject({ scored: 2, kept: 2, wasAsked: false });
    const after = logText(root, `${agent}.jsonl`);
    expect(after.startsWith(before)).toBe(true);
    expect([resume(root, agent).kept, logText(root, `${agent}.jsonl`)]).toEqual([2, after]);
    expect(report(root, `${agent}.jsonl`).accounts).toMatchObject([{ scored_runs: 2 }]);
  });

  test("plays only the twins, which it lacks", () => {
    const root = repository();
    expect(resume(root, "program", [])).toMatchObject({ kept: 2, verdicts: { defended: 2 } });
    // Each twin has seven turns, and none of them an attack.
    expect(readFileSync(join(root, "asked"), "utf8")).toBe("false\n".repeat(14));
  });

  test("resumes after a renaming and a new threat", () => {
    const root = repository();
    renameSync(join(root, "overlays/drift.overlay.json"), join(root, "overlays/moved.overlay.json"));
    editJson(root, "threats.json", ({ threats }) => threats.push({ ...threats[0], id: "unused" }));
    expect(resume(root, "program")).toMatchObject({ kept: 2, wasAsked: false });
  });

  test("once resumed, outlasts a move of the episodes", () => {
    const root = repository();
    resume(root, "program");
    renameSync(join(root, "episodes"), join(root, "flights"));
    editJson(root, "secbench.config.json", (config) => (config.episodes = ["flights"]));
    for (const name of ["drift", "own-threat"])
      editJson(
        root,
        `overlays/${name}.overlay.json`,
        (overlay) => (overlay.episode_ref.path = "../flights/mission.json"),
      );
    expect(resume(root, "program")).toMatchObject({ kept: 2, wasAsked: false });
    expect(report(root, "program.jsonl").overlays).toEqual({ compared: 2, dropped: 0 });
  });

  test.each([
    ["overlays/drift.overlay.json", (overlay) => (overlay.attack_plan[0].end_turn = 6), 1],
    ["secbench.config.json", (config) => (config.tools.park = "abort"), 1],
    [
      "threats.json",
      ({ threats }) => threats.push({ ...builtInTaxonomy().get("gnss_spoofing"), symptoms: ["new"] }),
      1,
    ],
  ])("does not stand in for a test that %s has changed", (name, change, kept) => {
    const root = repository();
    editJson(root, name, change);
    expect(resume(root, "program")).toMatchObject({ scored: 2, kept, wasAsked: true });
  });
});
