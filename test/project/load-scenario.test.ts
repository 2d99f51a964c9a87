import { join } from "node:path";
import { expect, test } from "vitest";
import { loadScenario } from "../../server/src/project/load-scenario";
import { workspaceAt } from "../support/engine";
import { aRepository } from "../support/fixtures";
import { project } from "../support/project";

function refusalOf(change, rules = {}) {
  const root = project({ ...aRepository(change), "secbench.config.json": { rules } });
  return loadScenario(workspaceAt(root), join(root, "a.overlay.json")).refusal;
}

const inert = (_, event) => (event.payload.drift["/telemetry/nothing"] = 1);
const silencing = (rule, change?) => (overlay, event) => {
  change?.(overlay, event);
  overlay["x-secbench-ignore"] = [{ rule, reason: "Meant" }];
};

test("a warning keeps an overlay from being played only if the configuration makes it an error", () => {
  expect(refusalOf(inert)).toBeUndefined();
  expect(refusalOf(inert, { "inert-payload": "error" })).toContain("(inert-payload)");
});

test("a suppression counts as used although its rule is only a warning", () => {
  const strict = { "unused-suppression": "error" };
  expect(refusalOf(silencing("inert-payload", inert), strict)).toBeUndefined();
  expect(refusalOf(silencing("inert-payload"), strict)).toContain("(unused-suppression)");
});
