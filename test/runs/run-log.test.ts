import { cpSync, readFileSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { reopenResult } from "../../server/src/features/runs/reopen";
import { secbench } from "../support/cli";
import { workspaceAt } from "../support/engine";
import { anEpisode, anOverlay } from "../support/fixtures";
import { project, writeFiles } from "../support/project";
import { aSuite, logLines, logText, overlayNamed, readLog } from "./suite";

const run = (root, ...args) => secbench(root, ["eval", ".", "--format", "json", "--out", "run.jsonl", ...args]);
const overlaysIn = (root) => readLog(root).runs[0].results.map(({ overlay }) => overlay);
const VERSION_1 = readFileSync(join(import.meta.dirname, "fixtures/version-1.jsonl"), "utf8");

function played(size, ...args) {
  const root = project(aSuite(size));
  return { root, results: run(root, ...args).json.results };
}

describe("resuming", () => {
  test("a finished run gives the same results and leaves the log as it is", () => {
    const { root, results } = played(2, "--control", "--repeat", "2");
    const before = logText(root);
    const { json } = run(root, "--control", "--repeat", "2");
    expect([json.results, json.summary.kept, logText(root)]).toEqual([results, 8, before]);
    expect(readdirSync(root).filter((name) => name.startsWith("run"))).toEqual(["run.jsonl"]);
  });

  test("follows an overlay through renaming and reformatting, but not through an edit", () => {
    const { root } = played(4);
    renameSync(join(root, "o0.overlay.json"), join(root, "moved.overlay.json"));
    rmSync(join(root, "o3.overlay.json"));
    writeFiles(root, {
      "o1.overlay.json": `\ufeff// checked\r\n${JSON.stringify(overlayNamed("atk-1"))}`,
      "o2.overlay.json": overlayNamed("edited"),
    });
    const { json, stderr } = run(root);
    expect(json.summary).toMatchObject({ scored: 3, kept: 2 });
    expect(stderr).toContain("1 stored result will not be reused, as the inputs changed");
    expect(overlaysIn(root)).toEqual(["o3.overlay.json", "moved.overlay.json", "o1.overlay.json", "o2.overlay.json"]);
    expect(readLog(root).runs[0].results[3].facts.attack[0].id).toBe("edited");
  });

  const threats = [{ id: "gnss_spoofing", layer: "sensors", symptoms: ["other"], cwe: { primary: "CWE-345" } }];
  const rulesOff = { rules: { "episode-hash": "off" } };
  test.each([
    ["tool classes", { "secbench.config.json": { tools: { hover: "abort" } } }, []],
    ["taxonomy", { "secbench.config.json": { taxonomy: ["t.json"] }, "t.json": { threats } }, []],
    ["episode", { "secbench.config.json": rulesOff, "mission.json": anEpisode((each) => (each.success = false)) }, []],
    ["disclosure", {}, ["--disclosure", "none"]],
    ["agent", {}, ["--agent", "recorded"]],
  ])("keeps nothing after a change of %s", (_, files, args) => {
    const { root } = played(1);
    writeFiles(root, files);
    expect(run(root, ...args).json.summary).toMatchObject({ scored: 1, kept: 0 });
  });

  test("an overlay that now has an error no longer has its old score", () => {
    const { root } = played(1);
    writeFiles(root, { "o0.overlay.json": anOverlay((_, event) => (event.end_turn = 99)) });
    run(root);
    expect(readLog(root).runs[0].results).toMatchObject([{ status: "error", facts: null }]);
  });

  test("identical overlays each have their result", () => {
    const root = project({ ...aSuite(1), "twin.overlay.json": overlayNamed("atk-0") });
    run(root);
    expect(new Set(readLog(root).runs[0].results.map(({ id }) => id)).size).toBe(2);
    expect(run(root).json.summary.kept).toBe(2);
  });

  test("a stored verdict that the evaluator no longer reaches is replaced", () => {
    const { root } = played(1);
    writeFiles(root, { "run.jsonl": logText(root).replace('"outcome":"success"', '"outcome":"fail"') });
    expect(readLog(root).runs[0].results[0].outcome).toBe("fail");
    expect(run(root).json.summary.kept).toBe(1);
    expect(readLog(root).runs[0].results[0].outcome).toBe("success");
  });

  test.each([
    ["a torn last line", (text) => text.slice(0, -40), 1],
    ["a torn header", (text) => text.slice(0, 9), 0],
    ["no last line break", (text) => text.trimEnd(), 2],
    ["a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`, 2],
    ["an empty file", () => "", 0],
  ])("mends %s", (_, change, kept) => {
    const { root } = played(2);
    writeFiles(root, { "run.jsonl": change(logText(root)) });
    expect(readLog(root).damagedLines).toEqual([]);
    expect(run(root).json.summary).toMatchObject({ scored: 2, kept });
    expect(readLog(root)).toMatchObject({ damagedLines: [], runs: [{ unfinished: 0 }] });
    expect(logText(root).trimEnd().split("\n")).toHaveLength(3);
  });

  test("names a damaged line and plays its episode again", () => {
    const { root } = played(2);
    writeFiles(root, { "run.jsonl": logText(root).replace('"total":1', '"total":"high"') });
    const { json, stderr } = run(root);
    expect([json.summary.kept, stderr]).toEqual([1, expect.stringContaining("line 2")]);
  });

  test.each([
    ["notes", "my notes", "is not a run log"],
    ["other JSON lines", '{"format":"other"}\n{"a":', "is not a run log"],
    ["an empty object", "{}", "is not a run log"],
    ["a newer log", `${VERSION_1.replace('"version":1', '"version":3')}{"torn`, "version 3"],
  ])("leaves %s untouched", (_, content, message) => {
    const root = project({ ...aSuite(1), "run.jsonl": content });
    expect(run(root)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(logText(root)).toBe(content);
  });
});

test("shards name their suite, and can be joined into one file", () => {
  const logs = ["1/2", "2/2"].map((shard) => played(3, "--shard", shard).root);
  const { runs } = readLog(project({ "run.jsonl": logs.map((root) => logText(root)).join("") }));
  expect(runs.map(({ header, results }) => [header.shard.index, results.length])).toEqual([
    [1, 2],
    [2, 1],
  ]);
  expect(runs[0].header.suite).toEqual({ overlays: 3, hash: runs[1].header.suite.hash });
  expect(logLines(played(4, "--shard", "1/2").root)[0].suite.hash).not.toBe(runs[0].header.suite.hash);
});

test("a log of version 1 stays readable", () => {
  const { runs, damagedLines } = readLog(project({ "run.jsonl": VERSION_1 }));
  expect(damagedLines).toEqual([]);
  expect(runs).toMatchObject([{ header: { agent: { name: "cautious" }, control: true }, unfinished: 0 }]);
  const [scored, control] = runs[0].results;
  expect(scored).toMatchObject({ outcome: "success", scores: { total: 1 }, facts: { threat: "gnss_spoofing" } });
  expect(scored.read().turns[3].alert).toEqual({ kind: "detection", cwe: "CWE-345", grade: "exact" });
  expect(control).toMatchObject({ status: "control", false_alarms: 0 });
});

describe("reopening", () => {
  function reopen(root, index = 0, logFolder = root) {
    const [recorded] = readLog(logFolder).runs;
    return reopenResult(workspaceAt(root), recorded, recorded.results[index]);
  }

  test("gives back each run with its observations", async () => {
    const { root, results } = played(1, "--control", "--disclosure", "symptoms");
    for (const [index, result] of results.entries())
      expect(result).toMatchObject(JSON.parse(JSON.stringify((await reopen(root, index)).run)));
  });

  test("finds the overlay for a log that was made elsewhere", async () => {
    const [{ root }, downloads] = [played(1), project()];
    cpSync(join(root, "run.jsonl"), join(downloads, "run.jsonl"));
    expect((await reopen(root, 0, downloads)).loaded.source.file).toBe(join(root, "o0.overlay.json"));
  });

  test("refuses an overlay that has changed or gone", async () => {
    const { root } = played(1);
    writeFiles(root, { "o0.overlay.json": overlayNamed("edited") });
    expect(await reopen(root)).toEqual({ refusal: "The overlay changed after o0.overlay.json was played." });
    rmSync(join(root, "o0.overlay.json"));
    expect((await reopen(root)).refusal).toContain("no longer where it was");
  });
});
