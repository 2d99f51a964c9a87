import { expect, test } from "vitest";
import { withoutCiCommands } from "../../server/src/base/printable";
import { secbench } from "../support/cli";
import { anOverlay, aRepository } from "../support/fixtures";
import { project } from "../support/project";

const NAME = "::error::x.overlay.json";
const COMMAND = /^\s*::|##(vso)?\[/m;

test
  .skipIf(process.platform === "win32")
  .each([
    ["eval", NAME],
    ["eval", "."],
    ["eval", ".", "--format", "junit"],
    ["lint"],
    ["coverage"],
    ["lint", "--format", "\n::error::x"],
  ])("%s %s %s prints no line that a CI runner would obey", (...args) => {
  const overlay = anOverlay((each) => (each["##vso[task.complete]"] = 1));
  const { stdout, stderr } = secbench(project({ ...aRepository(), [NAME]: overlay }), args);
  expect(stdout + stderr).toContain(":error::x");
  expect(stdout + stderr).not.toMatch(COMMAND);
});

test.each(["::a", "a\n \t::b", "a\r\u00a0::b", ":::a", "a ##[b", "a ##vso[b"])("%j is defused", (text) => {
  expect(withoutCiCommands(text)).not.toMatch(COMMAND);
});

test("other text, and the value of JSON, stay as they are", () => {
  expect(withoutCiCommands("a::b [c] ## d")).toBe("a::b [c] ## d");
  const value = { "::a": "\\##[b]\n::c" };
  expect(JSON.parse(withoutCiCommands(JSON.stringify(value, null, 2)))).toEqual(value);
});
