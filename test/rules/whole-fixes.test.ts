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

test("an overlay cannot silence its own broken structure, with which it could never run", () => {
  const rules = rulesAfter((overlay, event) => {
    event.stealth = "sneaky";
    overlay["x-secbench-ignore"] = [{ rule: "schema", reason: "on purpose" }];
  });
  expect(rules).toEqual(["schema"]);
});
