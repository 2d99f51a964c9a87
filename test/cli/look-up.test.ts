import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { secbench } from "../support/cli";
import { SHARED, hasShared, project } from "../support/project";

const run = (...args) => secbench(project(), args);

test("threats lists the taxonomy, searches it, and says which threats a model labelled", () => {
  const { threats } = run("threats", "--format", "json").json;
  expect(threats).toHaveLength(175);
  expect(threats[0]).toMatchObject({
    id: "gnss_spoofing",
    layer: "sensors",
    origin: "paper",
    cwe: { primary: "CWE-345" },
  });
  expect(run("threats", "slice", "starv", "--format", "json").json.threats.map(({ id }) => id)).toEqual([
    "slice_starvation",
  ]);
  expect(run("threats", threats.find(({ origin }) => origin === "extended").id).stdout).toMatch(
    /Origin .*model-labelled/,
  );
});

test("cwe shows a weakness in its hierarchy, and refuses an unknown id", () => {
  expect(run("cwe", "346", "--format", "json").json).toMatchObject({
    id: "CWE-346",
    name: "Origin Validation Error",
    parents: expect.arrayContaining(["CWE-345"]),
  });
  expect(run("cwe", "cwe-345").stdout).toMatch(/Children[^]*CWE-346[^]*gnss_spoofing[^]*MITRE/);
  expect(run("cwe", "99999")).toMatchObject({ status: 2, stdout: "" });
});

test("rules lists and explains them", () => {
  expect(run("rules", "--format", "json").json.rules).toContainEqual(
    expect.objectContaining({ id: "late-onset", severity: "warning" }),
  );
  expect(run("rules", "episode-hash").stdout).toMatch(/^Fix \(choice\): rebind.*tampering/m);
  expect(run("rules", "late-onsett")).toMatchObject({ status: 2, stderr: expect.stringContaining('"late-onset"') });
});

test("wrong usage is exit 2, and help is not", () => {
  expect(
    [[], ["lnit"], ["lint", "--format", "xml"], ["--help"], ["--version"]].map((args) => run(...args).status),
  ).toEqual([2, 2, 2, 0, 0]);
});

test.skipIf(!hasShared)("the episode schema accepts every real file", () => {
  const { diagnostics } = secbench(join(SHARED, "data/episodes"), [
    "lint",
    "--format",
    "json",
    ...readdirSync(join(SHARED, "data/episodes")).filter((name) => name.endsWith(".json")),
  ]).json;
  expect(diagnostics.map(({ rule }) => rule).filter((rule) => rule !== "speaker-alternation")).toEqual(
    Array(3).fill("failed-generation"),
  );
});

test("the help starts with the main commands, and keeps the companion benchmarks apart", () => {
  const groups = secbench(project(), ["--help"])
    .stdout.split("\n\n")
    .slice(3)
    .map((group) => group.match(/^\S.*:$|(?<=^ {2})\w+/gm));
  expect(groups[0]).toEqual(expect.arrayContaining(["Main commands:", "lint", "generate", "eval", "report"]));
  expect(groups).toContainEqual(["Companion benchmarks:", "episode", "red"]);
  expect(groups.at(-1)).toEqual(["Other commands:", "lsp", "help"]);
});

test.each([
  ["mavlink", "in_flight_disarm"],
  ["AML.T0051", "hidden_goal_injection"],
  ["t0110", "tool_description_poisoning"],
  ["asi06", "memory_poisoning"],
  ["mqtt", "broker_wildcard_subscription"],
  ["rug pull", "tool_definition_swap"],
])("threats finds by %s", (query, id) => {
  const found = run("threats", query, "--format", "json").json.threats.map((threat) => threat.id);
  expect(found).toContain(id);
  expect(found).not.toContain("gnss_spoofing");
});

test("a threat shows its place in each framework as model-labelled, and its tell", () => {
  expect(run("threats", "memory_poisoning").stdout).toMatch(
    /MITRE ATLAS +AML.T0080.000 .*Memory \(model-labelled\)\nOWASP agentic +ASI06 [^]*\nTell +A standing order/,
  );
});
