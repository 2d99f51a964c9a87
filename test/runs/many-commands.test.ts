import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { defending } from "../simulation/harness";
import { secbench } from "../support/cli";
import { anOverlay } from "../support/fixtures";
import { project, writeFiles } from "../support/project";
import { ALARMED, aSuite, logText, overlayNamed } from "./suite";

const play = (root, ...args) => secbench(root, ["eval", ...args, "--out", "run.jsonl", "--format", "json"]);
const report = (root) => secbench(root, ["report", "run.jsonl", "--format", "json"]).json;
const totalOf = (root) => report(root).leaderboard.find(({ role }) => !role).total.mean;

test("a log reports the overlays of every command, each in its latest version", () => {
  const root = project(aSuite(3));
  play(root, "o0.overlay.json", "o1.overlay.json");
  play(root, "o2.overlay.json");
  expect(report(root)).toMatchObject({ complete: true, overlays: { compared: 3 }, warnings: [] });
  writeFiles(root, { "o0.overlay.json": anOverlay((overlay) => (overlay.evaluation.extra_tools = ["read"])) });
  play(root, "o0.overlay.json");
  expect([report(root).overlays.compared, totalOf(root)]).toEqual([3, expect.closeTo((0.65 + 2) / 3, 9)]);
});

test("fewer repeats, no control or a smaller sample hide nothing", () => {
  const root = project(aSuite(3));
  play(root, ".", "--repeat", "2", "--control");
  play(root, ".", "--sample", "1");
  expect(report(root).accounts).toMatchObject([{ scored_runs: 6, control_runs: 6 }]);
});

test("overlays of one name in two repositories both count", () => {
  const inFolder = (folder, id) =>
    Object.entries({ ...aSuite(0), "a.overlay.json": overlayNamed(id) }).map(([name, value]) => [
      `${folder}/${name}`,
      value,
    ]);
  const root = project(Object.fromEntries([...inFolder("x", "1"), ...inFolder("y", "2")]));
  for (const folder of ["x", "y"]) play(root, folder);
  expect(report(root).overlays.compared).toBe(2);
});

test("a later command does not make a stopped one complete, unless its overlays are gone", () => {
  const root = project(aSuite(3));
  play(root, "o0.overlay.json", "o1.overlay.json");
  writeFiles(root, { "run.jsonl": logText(root).replace(/[^\n]*\n$/, "") });
  play(root, "o2.overlay.json");
  expect(report(root)).toMatchObject({ complete: false, accounts: [{ unfinished_runs: 1 }] });
  rmSync(join(root, "o1.overlay.json"));
  expect(report(root)).toMatchObject({ complete: true, overlays: { compared: 2 } });
});

test("overlays that were played only by an earlier version of the agent are named", () => {
  const root = project({ ...aSuite(2), "s.json": { turns: {} } });
  play(root, ".", "--agent", "script:s.json");
  writeFiles(root, { "s.json": { turns: { 4: defending() } } });
  play(root, "o0.overlay.json", "--agent", "script:s.json");
  expect(report(root)).toMatchObject({ complete: false, warnings: [expect.stringContaining("1 more overlay")] });
});

const answering = (reply) => `#!/bin/sh\nwhile read -r _; do echo '${reply}'; done\n`;

function withCommand(command) {
  const root = project({ "agents/mine": answering("{}") });
  chmodSync(join(root, "agents/mine"), 0o755);
  writeFiles(
    root,
    aSuite(2, { mine: { type: "command", command: command.map((word) => word.replace("ROOT", root)) } }),
  );
  return {
    root,
    run: (...args) => play(root, ".", "--agent", "mine", ...args),
    edit: () => writeFiles(root, { "agents/mine": answering(ALARMED) }),
  };
}

test.each([
  [["agents/mine"]],
  [["ROOT/agents/mine"]],
  [["sh", "agents/mine"]],
  [["/bin/sh", "-c", "exec agents/mine", "--agent=agents/mine"]],
])("an edit to the program of %j plays everything again", (command) => {
  const { run, edit } = withCommand(command);
  run();
  expect(run()).toMatchObject({ stderr: "", json: { summary: { kept: 2 } } });
  edit();
  expect(run().json.summary.kept).toBe(0);
});

test("where the program cannot be seen, reuse is announced, and --fresh sets the old results aside", () => {
  const { root, run, edit } = withCommand(["sh", "-c", "exec agents/mine"]);
  expect(run().stderr).toBe("");
  edit();
  expect(run()).toMatchObject({
    stderr: expect.stringMatching(/2 stored results will be reused.*--fresh/),
    json: { summary: { kept: 2 } },
  });
  expect(run("--fresh").json.summary).toMatchObject({ kept: 0, verdicts: { false_alarm: 2 } });
  // As if that run had been killed before its last result.
  writeFiles(root, { "run.jsonl": logText(root).replace(/[^\n]*\n$/, "") });
  expect(run().json.summary).toMatchObject({ kept: 1, verdicts: { false_alarm: 2 } });
});

test.each([
  ["UTF-16", (log) => Buffer.from(`\ufeff${log}`, "utf16le")],
  ["merge conflict", (log) => `<<<<<<< HEAD\n${log}`],
  ["Git LFS pointer", () => "version https://git-lfs.github.com/spec/v1\n"],
])("a report on a folder does not pass over a spoilt log: %s", (cause, spoil) => {
  const root = project({ ...aSuite(1), "other.jsonl": '{"format":"other"}' });
  play(root, ".");
  expect(secbench(root, ["report", "."]).status).toBe(0);
  writeFiles(root, { "spoilt.jsonl": spoil(logText(root)) });
  expect(secbench(root, ["report", "."])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(`spoilt.jsonl .*${cause}`),
  });
});
