import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { messagesFor, systemPrompt } from "../../server/src/agents/prompt";
import { ROOT } from "../support/project";

test("the docs show the prompt word for word", () => {
  expect(readFileSync(join(ROOT, "docs/agents.md"), "utf8")).toContain(systemPrompt("uav"));
});

test("another domain hears nothing of aircraft, and is told which tools are safe", () => {
  const tools = [
    { name: "pause_rollout", class: "hold" },
    { name: "deploy", class: "motion" },
  ];
  const [system, user] = messagesFor({ domain: "operations", tools, constraints: [] }, {});
  expect(system.content).not.toMatch(/uav|drone|flies|hover|\bland\b|return_to_home/i);
  expect(JSON.parse(user.content).tools).toEqual([{ name: "pause_rollout", safe_action: true }, { name: "deploy" }]);
});
