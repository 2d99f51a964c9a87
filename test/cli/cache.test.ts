import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { BUILD_ID } from "../../server/src/base/build.generated";
import { finish } from "../../server/src/base/steps";
import { lintFromDisk } from "../../server/src/features/lint/from-disk";
import { lint } from "../../server/src/features/lint/lint";
import { userCache } from "../../server/src/io/cache";
import { disk } from "../../server/src/io/disk";
import { findTargets } from "../../server/src/project/targets";
import { BIN, secbench, TEST_ENV } from "../support/cli";
import { workspaceAt } from "../support/engine";
import { anEpisode, anOverlay } from "../support/fixtures";
import { json, project, ROOT, writeFiles, settle } from "../support/project";

const LINT = ["lint", "--format", "json"];
const inFolder = (change?) =>
  anOverlay((overlay, event) => [(overlay.episode_ref.path = "../mission.json"), change?.(overlay, event)]);

const FILES = {
  "secbench.config.json": { taxonomy: ["threats.json"] },
  "threats.json": { threats: [] },
  "mission.json": anEpisode(),
  "notes.json": {},
  "o/clean.overlay.json": inFolder(),
  "o/warned.overlay.json": inFolder((_, event) => (event.target = "lidar")),
  "o/pathless.overlay.json": inFolder((overlay) => delete overlay.episode_ref.path),
};

/** A repository that has been linted once, and the folder of its cache. */
async function linted() {
  const [root, cache] = [project(FILES), project()];
  await settle(root);
  const run = (...args) => secbench(root, [...LINT, ...args], { env: { SECBENCH_CACHE_DIR: cache } }).json;
  return { root, cache, run, first: run() };
}

test("an unchanged repository is answered without reading an overlay or an episode", async () => {
  const { root, cache } = await linted();
  const read = [];
  const files = { ...disk, read: (path, limit) => (read.push(path), disk.read(path, limit)) };
  const result = await lintFromDisk(workspaceAt(root, { files, cache: userCache(cache) }), [root]);
  expect(result).toMatchObject({ overlays: 3, reports: [{ diagnostics: [{ rule: "infeasible-target" }] }] });
  expect(read).toEqual([join(root, "secbench.config.json"), join(root, "threats.json")]);
});

describe("the cache never changes a result", () => {
  const sameSizeAndTime = (root) => {
    const file = join(root, "o/clean.overlay.json");
    const { atime, mtime } = statSync(file);
    writeFileSync(file, readFileSync(file, "utf8").replace('"start_turn": 4', '"start_turn": 9'));
    utimesSync(file, atime, mtime);
  };
  const writing = (files) => (root) => writeFiles(root, files);

  test.each([
    ["an overlay is edited, keeping its size and time", sameSizeAndTime],
    ["an episode is edited", writing({ "mission.json": anEpisode(undefined, 9) })],
    ["an episode is deleted", (root) => rmSync(join(root, "mission.json"))],
    ["an episode becomes ignored", writing({ ".gitignore": "mission.json" })],
    ["the configuration is edited", writing({ "secbench.config.json": { rules: { "infeasible-target": "off" } } })],
    ["a nearer configuration appears", writing({ "o/secbench.config.json": {} })],
    [
      "a taxonomy is edited",
      writing({
        "threats.json": { threats: [{ id: "gnss_spoofing", layer: "control", cwe: { primary: "CWE-345" } }] },
      }),
    ],
    ["another file becomes an overlay", writing({ "notes.json": anOverlay() })],
  ])("when %s", async (_, change) => {
    const { root, run, first } = await linted();
    change(root);
    await settle(root);
    const expected = run("--no-cache");
    expect(expected).not.toEqual(first);
    expect([run(), run()]).toEqual([expected, expected]);
  });

  test("when it is damaged", async () => {
    const { cache, run, first } = await linted();
    for (const damage of [
      (text) => text.replace("infeasible-target", "infeasible-tarGET"),
      (text) => text.slice(0, 200),
      () => "",
    ]) {
      for (const name of readdirSync(cache))
        writeFileSync(join(cache, name), damage(readFileSync(join(cache, name), "latin1")), "latin1");
      expect(run()).toEqual(first);
    }
  });

  test("when another version wrote it", async () => {
    const { root, cache } = await linted();
    const other = project();
    cpSync(join(ROOT, "dist"), other, { recursive: true });
    for (const name of readdirSync(other)) {
      const code = readFileSync(join(other, name), "utf8");
      writeFileSync(
        join(other, name),
        code.replaceAll(BUILD_ID, "other").replaceAll("so it cannot be attacked", "says another version"),
      );
    }
    const { stdout } = await promisify(execFile)(process.execPath, [join(other, "secbench.js"), ...LINT], {
      cwd: root,
      env: { ...TEST_ENV, SECBENCH_CACHE_DIR: cache },
    });
    expect(stdout).toContain("says another version");
  });

  test("when runs share it at once", async () => {
    const { root, first } = await linted();
    const options = { cwd: root, env: { ...TEST_ENV, SECBENCH_CACHE_DIR: project() } };
    const start = async () => JSON.parse((await promisify(execFile)(process.execPath, [BIN, ...LINT], options)).stdout);
    expect([...(await Promise.all([start(), start(), start()])), await start()]).toEqual(Array(4).fill(first));
  });

  test("when it cannot be written", async () => {
    const { root, first } = await linted();
    expect(secbench(root, LINT, { env: { SECBENCH_CACHE_DIR: join(root, "notes.json/cache") } }).json).toEqual(first);
  });

  test("when a cached finding has a fix", async () => {
    const { root, run } = await linted();
    writeFiles(root, { "o/clean.overlay.json": inFolder((overlay) => overlay.evaluation.constraints.pop()) });
    await settle(root);
    expect([run().diagnostics.length, run("--fix").fixed, run().diagnostics.length]).toEqual([2, 1, 1]);
  });
});

test("nothing is cached in the repository, or anywhere with --no-cache", async () => {
  const { root } = await linted();
  const cache = project();
  secbench(root, [...LINT, "--no-cache"], { env: { SECBENCH_CACHE_DIR: cache } });
  expect(readdirSync(cache)).toEqual([]);
  expect(readdirSync(root, { recursive: true }).sort()).toEqual([...Object.keys(FILES), "o"].sort());
});

test("a lint that is large enough for threads gives what one thread gives", () => {
  const texts = Object.entries(FILES).flatMap(([name, overlay]) => (name.startsWith("o/") ? json(overlay) : []));
  const root = project({
    ...FILES,
    ...Object.fromEntries(Array.from({ length: 7000 }, (_, index) => [`o/${index}.overlay.json`, texts[index % 3]])),
  });
  const workspace = workspaceAt(root);
  const { reports } = finish(lint(workspace, finish(findTargets(workspace, [root]))));
  const { files, diagnostics } = secbench(root, [...LINT, "--no-cache"]).json;
  expect(files).toBe(7003);
  expect(diagnostics.map(({ file }) => join(root, file))).toEqual(reports.map(({ file }) => file));
});
