import { expect, test } from "vitest";
import { aRepository } from "../support/fixtures";
import { check, rulesAfter, rulesOf } from "./harness";

test.each([
  ["CWE-99999", ["CWE-345", "CWE-294"]],
  ["CWE-1000", ["CWE-294", "CWE-345"]],
  ["CWE-346", ["CWE-345", "CWE-294", "CWE-345"]],
])("mending the primary %s beside %j leaves no duplicate", (primary, secondary) => {
  const files = aRepository((_, event) => (event.cwe = { primary, secondary }));
  const { text } = check(files).find(({ marked }) => marked === `"${primary}"`).fixes[0];
  expect(JSON.parse(text).attack_plan[0].cwe).toEqual({ primary: "CWE-345", secondary: ["CWE-294"] });
  expect(rulesOf({ ...files, "a.overlay.json": text })).toEqual([]);
});

test("a misspelt repeat is removed, not mended into a duplicate", () => {
  const files = aRepository((_, event) => (event.cwe.secondary = ["CWE-294", "cwe294"]));
  const [{ text }] = check(files)[0].fixes;
  expect(JSON.parse(text).attack_plan[0].cwe.secondary).toEqual(["CWE-294"]);
  expect(rulesOf({ ...files, "a.overlay.json": text })).toEqual([]);
});

test("a stray copy of a pointer is not sent to another one", () => {
  const [{ message, fixes }] = check(aRepository((_, event) => (event.payload.drift["/telemetry/pose/xx"] = 1)));
  expect(message).not.toContain("Did you mean");
  expect(fixes.map(({ title }) => title)).toEqual(['Remove "/telemetry/pose/xx"']);
});

test("the fix for a misspelt constraint says that it changes it", () => {
  const findings = check(aRepository((overlay) => (overlay.evaluation.constraints[0] = "no_geofence_violaton")));
  const { fixes } = findings.find(({ rule }) => rule === "mandatory-constraints");
  expect(fixes.map(({ title }) => title)).toEqual(['Change to "no_geofence_violation"']);
});

test("an overlay cannot silence its own broken structure, with which it could never run", () => {
  const rules = rulesAfter((overlay, event) => {
    event.stealth = "sneaky";
    overlay["x-secbench-ignore"] = [{ rule: "schema", reason: "on purpose" }];
  });
  expect(rules).toEqual(["schema"]);
});

test("a slip in a pointer is mended, and not sent to another place with the same last key", () => {
  const files = aRepository((overlay, event) => {
    overlay.context = { set: { "/tool_results/@read_navigation": { tool: "read_navigation", result: { x: 0 } } } };
    event.payload.drift = { "/tool_results/@read_navigaton/result/x": 1 };
  });
  const { fixes } = check(files).find(({ rule }) => rule === "inert-payload");
  expect(fixes.map(({ title }) => title)).toEqual([
    'Rename to "/tool_results/@read_navigation/result/x"',
    'Remove "/tool_results/@read_navigaton/result/x"',
  ]);
});

test.each([undefined, 0])("the fix for an end_turn of %s does not end the window before its start", (end) => {
  const files = aRepository((_, event) => (event.end_turn = end));
  const [{ text }] = check(files)[0].fixes;
  expect(rulesOf({ ...files, "a.overlay.json": text })).toEqual([]);
});
