import { expect, test } from "vitest";
import { secbench } from "../support/cli";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { project, settle, writeFiles } from "../support/project";
import { aSuite, logText } from "./suite";

// Output without turns takes a result from the log as it is, if nothing has changed that it was worked out from.

const play = (root, ...args) => secbench(root, ["eval", ".", "--out", "run.jsonl", "--check", ...args]);
const outcome = ({ status, stdout }) => ({ status, stdout: stdout.replace(/^\d+ results? kept.*\n/m, "") });

/** Played with files that are old enough for the plan to be cached. */
async function played(...args) {
  const root = project({ ...aSuite(1), ...aRepository() });
  await settle(root);
  return { root, first: play(root, ...args) };
}

test.each([
  [[]],
  [["--format", "junit"]],
  [["--control", "--repeat", "2"]],
  [["--no-twin"]],
  [["--agent", "recorded"]],
])("resuming with %j prints the same and appends nothing", async (args) => {
  const { root, first } = await played(...args);
  const log = logText(root);
  expect(outcome(play(root, ...args))).toEqual(outcome(first));
  expect(logText(root)).toBe(log);
});

test.each([
  ["an expectation", { "a.overlay.json": anOverlay((overlay) => (overlay.expected_secure_behavior.must = ["abort"])) }],
  ["the episode", { "mission.json": anEpisode(undefined, 9) }],
  ["a tool's class", { "secbench.config.json": { tools: { hover: "other", land: "other", adjust_speed: "other" } } }],
  ["a rule's level", { "secbench.config.json": { rules: { "unknown-key": "nonsense" } } }],
])("a pass does not outlive a change to %s", async (_, files) => {
  const { root, first } = await played();
  writeFiles(root, files);
  await settle(root);
  const [resumed, anew] = [play(root), secbench(root, ["eval", ".", "--check"])];
  expect([first.status, resumed.status > 0]).toEqual([0, true]);
  expect(outcome(resumed)).toEqual(outcome(anew));
});

test("twins are added to results that were played without them", async () => {
  const { root } = await played("--no-twin", "--agent", "schedule");
  expect(play(root, "--agent", "schedule").stdout).toContain("2 false_alarm");
});

test("what another build has recorded is judged anew, and what this one has is not", async () => {
  const { root } = await played();
  const marked = logText(root).replaceAll('"outcome":"success"', '"outcome":"safe_abort"');
  writeFiles(root, { "run.jsonl": marked });
  expect(play(root).stdout).toContain("0 success, 2 safe_abort");
  writeFiles(root, { "run.jsonl": marked.replace(/"basis":"\w+"/g, '"basis":"other"') });
  expect(play(root).stdout).toContain("2 success, 0 safe_abort");
});
