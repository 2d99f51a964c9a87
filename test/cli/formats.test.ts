import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { secbench } from "../support/cli";
import { aRepository, anEpisode, anOverlay } from "../support/fixtures";
import { newRepository } from "../support/git";
import { json, project } from "../support/project";

const broken = anOverlay((_, event) => (event.end_turn = 14));
const line =
  json(broken)
    .split("\n")
    .findIndex((text) => text.includes("end_turn")) + 1;
const lint = (cwd, format, ...args) => secbench(cwd, ["lint", "--format", format, ...args]);
const inFolder = (name, overlay: unknown = broken) =>
  newRepository({ "suite/mission.json": anEpisode(), [`suite/${name}`]: overlay });

test("pretty shows the place, the rule and the line", () => {
  expect(lint(inFolder("a.overlay.json"), "pretty").stdout.split("\n")).toEqual([
    expect.stringContaining(`suite/a.overlay.json:${line}:19: error [window-range] end_turn 14`),
    ` ${line} │       "end_turn": 14,`,
    "    │                   ^^",
    "",
    "Checked 1 overlay: 1 error, 0 warnings.",
    "",
  ]);
});

test("json counts columns in UTF-16 units", () => {
  const text = json(broken).replace('"end_turn"', '/*😀*/"end_turn"');
  expect(lint(inFolder("a.overlay.json", text), "json").json).toMatchObject({
    files: 1,
    diagnostics: [{ pointer: "/attack_plan/0/end_turn", line, column: 25, endLine: line, endColumn: 27 }],
  });
});

describe("github", () => {
  test("names files from the top of the repository, wherever it runs", () => {
    const { status, stdout } = lint(join(inFolder("a.overlay.json"), "suite"), "github");
    expect(status).toBe(1);
    expect(stdout).toContain(
      `::error file=suite/a.overlay.json,line=${line},endLine=${line},col=19,endColumn=21,title=secbench (window-range)::`,
    );
  });

  test("keeps names and messages inside their command", () => {
    const overlay = anOverlay((each) => (each["50%\n::error::x ##[error]"] = 1));
    const { stdout } = lint(inFolder("a,b:c%\n.overlay.json", overlay), "github");
    expect(stdout).toMatch(/^::warning file=suite\/a%2Cb%3Ac%25%0A\.overlay\.json,line=[^\n]*50%25[^\n]*\n$/);
    expect(stdout).not.toContain("##[");
  });

  test("gives no columns for several lines", () => {
    const overlay = anOverlay((each) => (each.selection.threat = { id: "gnss_spoofing" }));
    expect(lint(inFolder("a.overlay.json", overlay), "github").stdout).toMatch(/,line=11,endLine=13,title=/);
  });
});

describe("sarif", () => {
  const resultsOf = (cwd, ...args) => lint(cwd, "sarif", ...args).json.runs[0].results;
  const placeOf = (result) => result.locations[0].physicalLocation;

  test("has all that GitHub requires of a log and its rules, also without findings", () => {
    const root = project(aRepository());
    const { status, json: log } = lint(root, "sarif");
    expect(status).toBe(0);
    expect(log).toMatchObject({ $schema: expect.stringContaining("sarif"), version: "2.1.0", runs: [{ results: [] }] });
    const { name, rules } = log.runs[0].tool.driver;
    expect(name).toBe("SecBench Studio");
    expect(new Set(rules.map(({ id }) => id)).size).toBe(rules.length);
    for (const { shortDescription, fullDescription, help } of rules) {
      expect(shortDescription.text).toMatch(/^.{1,1024}$/s);
      expect(fullDescription.text).toMatch(/^.{1,1024}$/s);
      expect(help.text).not.toBe("");
    }
    expect(JSON.stringify(log)).not.toContain("security-severity");
  });

  test("gives a result its rule, and a region in a file of the repository, with links resolved", () => {
    const root = inFolder("été #1.overlay.json");
    symlinkSync("suite", join(root, "alias"));
    const [{ results, tool }] = lint(join(root, "suite"), "sarif", "../alias").json.runs;
    expect(results).toMatchObject([{ ruleId: "window-range", level: "error", message: { text: expect.any(String) } }]);
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe("window-range");
    expect(placeOf(results[0])).toEqual({
      artifactLocation: { uri: "suite/%C3%A9t%C3%A9%20%231.overlay.json" },
      region: { startLine: line, startColumn: 19, endLine: line, endColumn: 21 },
    });
  });

  test("counts from 1 for a finding on a whole file", () => {
    const results = resultsOf(project({ "a.overlay.json": "", "b.overlay.json": Buffer.of(0xff) }));
    const region = { startLine: 1, startColumn: 1, endLine: 1, endColumn: 1 };
    expect(results.map((result) => placeOf(result).region)).toEqual([region, region]);
  });

  test("has fingerprints that differ between findings and survive moved lines", () => {
    const overlay = anOverlay((each) => (each.evaluation.constraints = []));
    const fingerprints = (text) =>
      resultsOf(project({ ...aRepository(), "a.overlay.json": text, "b.overlay.json": text })).map(
        ({ partialFingerprints }) => partialFingerprints["secbenchFinding/v1"],
      );
    const first = fingerprints(json(overlay));
    expect(first.length).toBeGreaterThan(1);
    expect(new Set(first).size).toBe(first.length);
    expect(fingerprints(`\n\n${json(overlay)}`)).toEqual(first);
  });

  test("leaves the line hash to GitHub's upload action", () => {
    const [{ partialFingerprints }] = resultsOf(project(aRepository((_, event) => (event.end_turn = 14))));
    expect(Object.keys(partialFingerprints)).toEqual(["secbenchFinding/v1"]);
  });

  test("lets no text from a file become a link or a placeholder", () => {
    const [{ message }] = resultsOf(project(aRepository((overlay) => (overlay["[a](b) {0}"] = 1))));
    expect(message.text).toContain("[a] (b) {{0}}");
  });

  test("stays within GitHub's limits, keeps the errors and says what it left out", () => {
    const keys = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`key${index}`, 1]));
    const noisy = Array.from({ length: 251 }, (_, index) => [`${index}.overlay.json`, { ...anOverlay(), ...keys }]);
    const run = lint(project({ ...aRepository(), ...Object.fromEntries(noisy), "z.overlay.json": broken }), "sarif");
    const [{ results, invocations }] = run.json.runs;
    expect(results).toHaveLength(25_000);
    expect(results[0].ruleId).toBe("window-range");
    expect(invocations[0].toolExecutionNotifications[0].message.text).toContain("25000 of 25101");
    expect(gzipSync(run.stdout).length).toBeLessThan(10e6);
  });
});
