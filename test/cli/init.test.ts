import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { secbench } from "../support/cli";
import { anEpisode, anOverlay } from "../support/fixtures";
import { GIT_ENV, SHELL_COMMAND, committed, git, newRepository, tryGit } from "../support/git";
import { project, writeFiles } from "../support/project";

const init = (cwd, ...args) => secbench(cwd, ["init", ...args], { env: GIT_ENV });
const read = (root, name) => readFileSync(join(root, name), "utf8");
const WORKFLOW = ".github/workflows/secbench.yml";

function installIn(folder) {
  writeFiles(folder, { "node_modules/.bin/secbench": `#!/bin/sh\nexec ${SHELL_COMMAND} "$@"\n` });
  chmodSync(join(folder, "node_modules/.bin/secbench"), 0o755);
}

function commitOverlay(root, change?) {
  writeFiles(root, { "mission.json": anEpisode(), "a.overlay.json": anOverlay(change) });
  git(root, "add", "mission.json", "a.overlay.json");
  return tryGit(root, ["commit", "-m", "Add an overlay"]);
}

function expectGate(root) {
  expect(commitOverlay(root, (_, event) => (event.end_turn = 14)).stderr).toContain("window-range");
  expect(commitOverlay(root).status).toBe(0);
}

test("writes a valid configuration, and nothing else", () => {
  const root = project();
  expect(init(root)).toMatchObject({ status: 0, stdout: "Created secbench.config.json.\n" });
  expect(readdirSync(root)).toEqual(["secbench.config.json"]);
  expect(secbench(root, ["lint", "secbench.config.json"]).status).toBe(0);
});

test("overwrites nothing, and says what to add to another hook", () => {
  const files = { "secbench.config.json": "// mine\n{}", ".git/hooks/pre-commit": "make check", [WORKFLOW]: "mine" };
  const root = newRepository();
  writeFiles(root, files);
  const { status, stdout } = init(root, "--hook", "--ci");
  expect(status).toBe(0);
  expect(stdout).toContain("Add to it: secbench lint --staged");
  for (const [name, text] of Object.entries(files)) expect(read(root, name)).toBe(text);
});

test("has nothing to do a second time, also from a subfolder", () => {
  const root = newRepository({ "overlays/note.txt": "" });
  init(root, "--hook", "--ci");
  expect(init(join(root, "overlays"), "--hook", "--ci").stdout).toMatch(/^(Kept \S+, which exists\.\n){3}$/);
});

test.each([
  [undefined, ".git/hooks"],
  ["tools/hooks", "tools/hooks"],
])("the hook stops a broken commit, with core.hooksPath %s", (hooksPath, folder) => {
  const root = newRepository();
  if (hooksPath) git(root, "config", "core.hooksPath", hooksPath);
  installIn(root);
  expect(init(root, "--hook").stdout).toContain(`Created ${folder}/pre-commit.`);
  expectGate(root);
});

test("the hook finds the command beside a configuration in a subfolder, in a linked worktree", () => {
  const root = join(project(), "linked");
  git(committed({}), "worktree", "add", "--quiet", root);
  installIn(join(root, "team's suite"));
  init(join(root, "team's suite"), "--hook");
  expectGate(root);
});

test("the hook fails where the command is not installed", () => {
  const root = newRepository();
  init(root, "--hook");
  const run = () =>
    execFileSync(join(root, ".git/hooks/pre-commit"), { env: { PATH: root }, cwd: root, stdio: "pipe" });
  expect(run).toThrow(/secbench is not installed/);
});

test("with husky, the hook goes where husky keeps its scripts", () => {
  const root = newRepository();
  git(root, "config", "core.hooksPath", ".husky/_");
  expect(init(root, "--hook").stdout).toContain("Created .husky/pre-commit.");
});

test("hooks that other repositories may share are left alone", () => {
  const [root, shared] = [newRepository(), project()];
  git(root, "config", "core.hooksPath", shared);
  expect(init(root, "--hook").stdout).toMatch(/Skipped .*core\.hooksPath/);
  expect(readdirSync(shared)).toEqual([]);
});

test("the CI job lies at the top, lints the folder, and installs only from where it is told", () => {
  const root = newRepository({ "suite/note.txt": "" });
  init(join(root, "suite"), "--ci", "--from", "vendor/secbench-studio-0.1.0.tgz");
  expect(read(root, WORKFLOW)).toContain('SECBENCH_PACKAGE: "./suite/vendor/secbench-studio-0.1.0.tgz"');
  expect(read(root, WORKFLOW)).toContain('working-directory: "suite"');
  expect(init(root, "--ci", "gitlab").stdout).toMatch(/Set the CI variable SECBENCH_PACKAGE.*\.gitlab-ci\.yml/);
  for (const file of [WORKFLOW, ".gitlab/secbench.yml"]) expect(read(root, file)).not.toContain("npx");
});

test.each([[["--hook"]], [["--ci", "--from", "secbench"]], [["--from", "a.tgz"]]])("refuses %j whole", (args) => {
  const root = project();
  expect(init(root, ...args).status).toBe(2);
  expect(existsSync(join(root, "secbench.config.json"))).toBe(false);
});
