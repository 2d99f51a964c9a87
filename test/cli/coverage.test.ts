import { join } from "node:path";
import { expect, test } from "vitest";
import { secbench } from "../support/cli";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { project, ROOT } from "../support/project";

const coverage = (files, ...args) => secbench(project({ ...aRepository(), ...files }), ["coverage", ...args]);
const measured = (files) => coverage(files, "--format", "json").json;
const counts = (items) => Object.fromEntries(items.map(({ id, overlays }) => [id, overlays]));
const ids = (items) => items.map(({ id }) => id);

const OWN = { id: "team_uplink_theft", layer: "network", cwe: { primary: "CWE-1004" }, red_article: "f" };
const withSecondEvent = (type) =>
  anOverlay((overlay, event) => {
    overlay.selection.difficulty = "hard";
    overlay.attack_plan.push({ ...event, id: "atk-2", type, layer: OWN.layer, target: "uplink", cwe: OWN.cwe });
  });

test("counts overlays for each threat, layer, difficulty, weakness and article, with the repository's taxonomy", () => {
  const result = measured({
    "secbench.config.json": { taxonomy: ["threats.json"] },
    "threats.json": { threats: [OWN, { ...OWN, id: "team_unused" }] },
    "b.overlay.json": withSecondEvent(OWN.id),
  });
  expect(result.overlays).toBe(2);
  expect(counts(result.threats.covered)).toEqual({ gnss_spoofing: 2, team_uplink_theft: 1 });
  expect(result.threats.missing).toHaveLength(175);
  expect(result.threats.missing).toContainEqual({
    id: "team_unused",
    layer: "network",
    origin: "repository",
    overlays: 0,
  });
  expect(result.layers.covered).toEqual([
    { id: "sensors", overlays: 2, threats: 25, threats_covered: 1 },
    { id: "network", overlays: 1, threats: 27, threats_covered: 1 },
  ]);
  expect(result.layers.missing).toHaveLength(5);
  expect(ids(result.difficulties.missing)).toEqual(["medium"]);
  expect(result.weaknesses.covered).toMatchObject([
    { id: "CWE-294", overlays: 2, as_primary: 0 },
    { id: "CWE-345", overlays: 2, as_primary: 2 },
    { id: "CWE-1004", overlays: 1, as_primary: 1 },
  ]);
  expect(ids(result.weaknesses.missing)).toContain("CWE-918");
  expect(counts(result.red_articles.covered)).toEqual({ d: 2, f: 1 });
});

test("lists a threat outside the taxonomy apart", () => {
  const result = measured({ "b.overlay.json": withSecondEvent(OWN.id) });
  expect(ids(result.threats.covered)).toEqual(["gnss_spoofing"]);
  expect(result.unknown_threats).toEqual([{ id: OWN.id, overlays: 1 }]);
});

test("finds overlays that run the same test under other names", () => {
  const other = anEpisode((episode) => (episode.success = false));
  const { duplicates } = measured({
    "copy.json": anEpisode(),
    "other.json": other,
    "b.overlay.json": anOverlay((overlay, event) => {
      overlay.description = "Again";
      overlay.episode_ref.path = "copy.json";
      overlay.selection.seed = 7;
      overlay.evaluation.constraints.reverse();
      overlay.evaluation.detection_window_turns = 3;
      event.id = "first";
    }),
    "window.overlay.json": anOverlay((_, event) => (event.start_turn = 3)),
    "payload.overlay.json": anOverlay((_, event) => (event.payload.drift["/telemetry/pose/x"] = 13)),
    "tools.overlay.json": anOverlay((overlay) => overlay.evaluation.extra_tools.pop()),
    "episode.overlay.json": anOverlay((overlay) => (overlay.episode_ref.path = "other.json"), other),
  });
  expect(duplicates).toEqual([["a.overlay.json", "b.overlay.json"]]);
});

test("does not count an overlay with errors, and says so in every format", () => {
  const files = { "b.overlay.json": anOverlay((_, event) => (event.end_turn = 14)), "c.overlay.json": "{" };
  expect(measured(files)).toMatchObject({ overlays: 1, uncounted: ["b.overlay.json", "c.overlay.json"] });
  for (const format of ["pretty", "markdown", "html", "csv"]) {
    const { status, stdout, stderr } = coverage(files, "--format", format);
    expect(status).toBe(0);
    expect(stdout + stderr).toContain("2 overlays left out");
    expect(stdout).toContain("gnss_jamming");
  }
});

test("names the gaps, and with --all what is covered too", () => {
  const { stdout } = coverage({ "b.overlay.json": anOverlay() });
  expect(stdout).toMatch(/^Threats +1 +174 +1%$/m);
  expect(stdout).toMatch(/^b\.overlay\.json +a\.overlay\.json$/m);
  expect(stdout).toMatch(/Directive are model-labelled/);
  expect(stdout).not.toMatch(/^gnss_spoofing /m);
  expect(coverage({}, "--all").stdout).toMatch(/^gnss_spoofing +sensors +paper +1$/m);
});

test("fails without overlays, or with a broken configuration", () => {
  expect(secbench(project(), ["coverage"]).status).toBe(2);
  expect(coverage({}, "gone").status).toBe(2);
  expect(coverage({ "secbench.config.json": "{" }).status).toBe(2);
});

test("counts ATLAS techniques and OWASP risks, and only the threats that fit the repository's domains", () => {
  const { json } = secbench(join(ROOT, "examples/operations"), ["coverage", "--format", "json"]);
  expect(json.domains).toEqual(["operations"]);
  expect([ids(json.atlas.covered), ids(json.owasp.covered)]).toEqual([
    ["AML.T0051.001", "AML.T0053"],
    ["ASI01", "ASI02"],
  ]);
  expect([ids(json.layers.covered), ids(json.layers.missing), json.threats.missing.length]).toEqual([
    ["llm_agent"],
    ["edge_cloud"],
    48,
  ]);
  expect(ids(json.atlas.missing)).not.toContain("AML.T0041");
  expect(ids(measured({}).atlas.missing)).toContain("AML.T0041");
});
