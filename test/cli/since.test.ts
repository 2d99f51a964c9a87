import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { secbench, TEST_ENV } from "../support/cli";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { commitAll, committed, git, GIT_ENV, newRepository, SHELL_COMMAND } from "../support/git";
import { project, writeFiles } from "../support/project";

const broken = anOverlay((_, event) => (event.end_turn = 14));
const edited = anEpisode((episode) => (episode.success = false));
const run = (cwd, ...args) => secbench(cwd, ["lint", "--format", "json", "--no-cache", ...args], { env: GIT_ENV });
const found = ({ status, json }) => [status, ...json.diagnostics.map(({ file, rule }) => `${file} ${rule}`)];

function commit(root, files) {
  writeFiles(root, files);
  commitAll(root);
}

/** `main`, which has an old error, and a branch `topic` that is checked out. */
function branched(files = {}) {
  const root = committed({ ...aRepository(), "old.overlay.json": "{", ...files });
  git(root, "switch", "--quiet", "--create", "topic");
  return root;
}

function cloneOf(origin, ...options) {
  const root = project();
  git(root, "clone", "--quiet", ...options, pathToFileURL(origin).href, ".");
  return root;
}

describe("in a fresh clone, it reports what --staged would for the same commits", () => {
  const threat = { id: "gnss_spoofing", layer: "sensors", cwe: { primary: "CWE-345", secondary: ["CWE-294"] } };
  const START = {
    "secbench.config.json": { taxonomy: ["threats.json"], ignore: ["hidden.*"] },
    "threats.json": { threats: [threat] },
    "hidden.overlay.json": broken,
  };
  const put = (files) => (root) => writeFiles(root, files);
  const move = (from, to) => (root) => git(root, "mv", from, to);
  const remove = (name) => (root) => rmSync(join(root, name));

  test.each([
    ["a new overlay", put({ "b.overlay.json": broken }), [1, "b.overlay.json window-range"]],
    ["an edited episode", put({ "mission.json": edited }), [1, "a.overlay.json episode-hash"]],
    ["a deleted episode", remove("mission.json"), [1, "a.overlay.json episode-missing"]],
    ["a renamed episode", move("mission.json", "moved.json"), [1, "a.overlay.json episode-missing"]],
    ["a renamed overlay", move("hidden.overlay.json", "b.overlay.json"), [1, "b.overlay.json window-range"]],
    ["a deleted overlay", remove("a.overlay.json"), [0]],
    ["a changed configuration", put({ "secbench.config.json": {} }), [1, "hidden.overlay.json window-range"]],
    ["a broken configuration", put({ "secbench.config.json": { rules: 1 } }), expect.arrayContaining([2])],
    [
      "a changed taxonomy",
      put({ "threats.json": { threats: [{ ...threat, layer: "network" }] } }),
      expect.arrayContaining(["a.overlay.json threat-layer"]),
    ],
  ])("%s", (_, change, expected) => {
    const origin = branched(START);
    change(origin);
    commitAll(origin);
    commit(origin, { "notes.txt": "A later commit" });
    const root = cloneOf(origin);
    const since = run(root, "--since", "origin/main");
    expect(found(since)).toEqual(expected);
    git(root, "reset", "--quiet", "--soft", "origin/main");
    expect(since.stdout).toBe(run(root, "--staged").stdout);
  });
});

test("a mistake that a later commit mends, and a range without commits, pass", () => {
  const root = branched();
  expect(run(root, "--since", "main")).toMatchObject({ status: 0, json: { files: 0 } });
  commit(root, { "a.overlay.json": broken });
  commit(root, aRepository());
  expect(found(run(root, "--since", "main"))).toEqual([0]);
});

test("what happened on the other branch since is left out", () => {
  const root = branched();
  commit(root, { "b.overlay.json": anOverlay() });
  git(root, "switch", "--quiet", "main");
  commit(root, { "old.overlay.json": anOverlay() });
  git(root, "switch", "--quiet", "topic");
  expect(run(root, "--since", "main")).toMatchObject({ status: 0, json: { files: 1 } });
});

test("only commits count, unless --staged is given too", () => {
  const root = branched();
  commit(root, { "mission.json": edited });
  writeFiles(root, { "a.overlay.json": anOverlay(undefined, edited), "b.overlay.json": "{" });
  git(root, "add", "a.overlay.json");
  expect(found(run(root, "--since", "main"))).toEqual([1, "a.overlay.json episode-hash"]);
  expect(found(run(root, "--since", "main", "--staged"))).toEqual([0]);
});

test("paths narrow it, and a tag, a hash or a file of the same name does not confuse it", () => {
  const root = branched({ main: "A file", "docs/note.txt": "" });
  git(root, "tag", "--annotate", "-m", "First", "v1");
  commit(root, { "b.overlay.json": broken });
  for (const ref of ["main", "v1", "HEAD~1", git(root, "rev-parse", "--short", "main").trim()])
    expect(found(run(join(root, "docs"), "--since", ref))).toEqual([1, "../b.overlay.json window-range"]);
  expect(found(run(root, "--since", "main", "docs"))).toEqual([0]);
});

describe("refusals", () => {
  function refusal(root, ...args) {
    const { status, stdout, stderr } = run(root, ...args);
    expect([status, stdout]).toEqual([2, ""]);
    return stderr;
  }

  test.each(["nowhere", "", "main..topic", "HEAD:mission.json", "--all", "--octopus", "--output=written"])(
    "the ref %j",
    (ref) => {
      const root = branched();
      expect(refusal(root, "--since", ref)).toContain(`${JSON.stringify(ref)} is no commit, branch or tag`);
      expect(existsSync(join(root, "written"))).toBe(false);
    },
  );

  test("a shallow clone that lacks the ref, or the way to it", () => {
    const origin = branched();
    commit(origin, { "mission.json": edited });
    const root = cloneOf(origin, "--depth=1", "--no-single-branch");
    expect(refusal(root, "--since", "HEAD~1")).toMatch(/is no commit.*shallow/);
    expect(refusal(root, "--since", "origin/main")).toMatch(/no commit in common.*git fetch --unshallow/);
    git(root, "fetch", "--quiet", "--unshallow");
    expect(found(run(root, "--since", "origin/main"))).toEqual([1, "a.overlay.json episode-hash"]);
  });

  test("no repository, no commit, and options that do not go with it", () => {
    expect(refusal(project(aRepository()), "--since", "main")).toContain("--since needs a git repository");
    expect(refusal(newRepository(aRepository()), "--since", "main")).toContain("has no commit");
    const root = branched();
    expect(refusal(root, "--since", "main", "--fix")).toContain("then commit the result");
    expect(refusal(root, "--since", "main", "--pre-commit")).toContain("cannot be used with");
    expect(refusal(root, "--since", "main", "--stdin-filename", "a.json")).toContain("cannot be used with");
  });
});

describe.skipIf(process.platform === "win32")("the job that init writes", () => {
  /** A pull request of two commits that breaks an overlay, merged into its base as CI services do. */
  function merged(service) {
    const root = branched();
    commit(root, { "mission.json": edited });
    commit(root, { "notes.txt": "A later commit" });
    git(root, "switch", "--quiet", "main");
    git(root, "merge", "--quiet", "--no-ff", "--no-edit", "topic");
    secbench(root, ["init", "--ci", service], { env: GIT_ENV });
    return root;
  }

  function reportedBy(cwd, script, env = {}) {
    const TOOLS = project({ "node_modules/.bin/secbench": `#!/bin/sh\nexec ${SHELL_COMMAND} "$@"\n` });
    const bin = join(TOOLS, "node_modules/.bin");
    chmodSync(join(bin, "secbench"), 0o755);
    const PATH = bin + delimiter + process.env.PATH;
    const options = { cwd, env: { ...TEST_ENV, ...GIT_ENV, TOOLS, PATH, ...env } };
    return [...new Set(String(spawnSync("sh", ["-ec", script], options).stdout).match(/\w+(?=\.overlay\.json)/g))];
  }

  test("for GitHub checks out enough for a pull request, and lints everything on a push", () => {
    const origin = merged("github");
    const job = readFileSync(join(origin, ".github/workflows/secbench.yml"), "utf8");
    const root = cloneOf(origin, `--depth=${/fetch-depth: (\d+)/.exec(job)[1]}`);
    const [, start, onPullRequest, end] =
      /run: (secbench.*)\$\{\{ .* == 'pull_request' && '(.*)' \|\| '' \}\}(.*)/.exec(job);
    expect(reportedBy(root, start + onPullRequest + end)).toEqual(["a"]);
    expect(reportedBy(root, start + end)).toEqual(["a", "old"]);
  });

  test("for GitLab does the same", () => {
    const root = merged("gitlab");
    const job = readFileSync(join(root, ".gitlab/secbench.yml"), "utf8");
    const [, ...steps] = [...job.matchAll(/^ {4}- (.*)/gm)].map(([, step]) => JSON.parse(step));
    const base = git(root, "rev-parse", "HEAD~1").trim();
    expect(reportedBy(root, steps.join("\n"), { CI_MERGE_REQUEST_DIFF_BASE_SHA: base })).toEqual(["a"]);
    expect(reportedBy(root, steps.join("\n"))).toEqual(["a", "old"]);
  });
});
