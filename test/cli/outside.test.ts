import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { secbench } from "../support/cli";
import { anEpisode, anOverlay, aRepository } from "../support/fixtures";
import { commitAll, committed, git, GIT_ENV } from "../support/git";
import { json, project, writeFiles } from "../support/project";

const SECRET = "hunter2";
const fixable = anOverlay((overlay, event) => Object.assign(event, { layer: "Sensors", stealth: SECRET }));

/** A user's folder with private files, and in it a repository from someone else, staged but not committed. */
function cloned(files = {}, links = {}, isGit = true) {
  const home = project({
    "auth.json": { [SECRET]: SECRET },
    "private/b.overlay.json": fixable,
    "private/mission.json": anEpisode(),
    "unsound/secbench.config.json": { [SECRET]: SECRET },
    "unsound/c.overlay.json": anOverlay((overlay) => (overlay.episode_ref.path = "../private/mission.json")),
  });
  const root = join(home, "clone");
  writeFiles(root, { "mission.json": anEpisode(), "a.overlay.json": anOverlay(), ...files });
  for (const [name, target] of Object.entries(links)) symlinkSync(String(target), join(root, name));
  if (isGit) {
    git(root, "init", "--quiet");
    git(root, "add", "--all");
  }
  return { home, root };
}

function run(cwd, command, env = {}) {
  const { status, stdout, stderr } = secbench(cwd, command.split(" "), { env: { ...GIT_ENV, ...env } });
  return { status, output: stdout + stderr };
}

describe.each([
  ["a taxonomy's path", { "secbench.config.json": { taxonomy: ["../auth.json"] } }, {}],
  ["a linked taxonomy", { "secbench.config.json": { taxonomy: ["t.json"] } }, { "t.json": "../auth.json" }],
  ["a linked configuration", {}, { "secbench.config.json": "../auth.json" }],
  ["a linked overlay", {}, { "b.overlay.json": "../private/b.overlay.json" }],
  ["a linked folder", {}, { more: "../private" }],
  ["the configuration of a linked folder", {}, { more: "../unsound" }],
])("through %s", (_, files, links) => {
  test("an outside file fails the check, and is neither shown nor changed", () => {
    const { home, root } = cloned(files, links);
    const hook = ["lint --pre-commit --fix a.overlay.json", ...Object.keys(links)].join(" ");
    const results = [
      ...["lint --fix", "lint --format json", "lint --staged", hook, "eval ."].map((command) => run(root, command)),
      run(home, "lint --fix clone"),
      run(cloned(files, links, false).root, "lint"),
    ];
    for (const { status, output } of results) {
      expect(status).not.toBe(0);
      expect(output).toContain("outside the repository");
      expect(output).not.toContain(SECRET);
    }
    expect(run(root, "coverage").output).not.toContain(SECRET);
    expect(readFileSync(join(home, "private/b.overlay.json"), "utf8")).toBe(json(fixable));
  });
});

test("git's own folder counts as outside", () => {
  const { root } = cloned({ "secbench.config.json": { taxonomy: [".git/token"] } });
  writeFiles(root, { ".git/token": SECRET });
  expect(run(root, "lint")).toEqual({ status: 2, output: expect.not.stringContaining(SECRET) });
});

test("what the user names is shown and fixed", () => {
  const { home, root } = cloned({}, { more: "../private" });
  expect(run(root, "lint --fix . ../private").output).toMatch(/hunter2.*1 fixed/s);
  expect(readFileSync(join(home, "private/b.overlay.json"), "utf8")).not.toContain("Sensors");
  writeFiles(root, { "secbench.config.json": { taxonomy: ["../auth.json"] } });
  expect(run(root, "lint a.overlay.json ../auth.json").output).toContain(SECRET);
});

test("a taxonomy elsewhere in the work tree is shown, and sound outside files are used", () => {
  const { home, root } = cloned({
    "t.json": { [SECRET]: 1 },
    "team/secbench.config.json": { taxonomy: ["../t.json"] },
  });
  expect(run(root, "lint team").output).toContain(SECRET);
  writeFiles(home, { "t.json": { threats: [] } });
  writeFiles(root, {
    "team/secbench.config.json": { taxonomy: ["../../t.json"] },
    "team/d.overlay.json": anOverlay((overlay) => (overlay.episode_ref.path = "../../private/mission.json")),
  });
  expect(run(root, "lint team").status).toBe(0);
});

test("rebind and init write nothing through a link", () => {
  const { home, root } = cloned({}, { more: "../private", ".github": "../private" });
  writeFiles(home, { "private/mission.json": anEpisode((episode) => (episode.success = false)) });
  expect(run(root, "rebind .")).toEqual({ status: 1, output: expect.stringContaining("outside the repository") });
  expect(run(root, "init --ci").output).toMatch(/Skipped .*out of this repository/);
  expect(readdirSync(join(home, "private"))).toEqual(["b.overlay.json", "mission.json"]);
  expect(readFileSync(join(home, "private/b.overlay.json"), "utf8")).toBe(json(fixable));
});

test("neither a repository's own git nor its file monitor is run", () => {
  const root = committed({
    ...aRepository(),
    git: '#!/bin/sh\necho > "${0%git}ran"\n',
    ".gitignore": "x.json",
    "x.json": {},
  });
  chmodSync(join(root, "git"), 0o755);
  commitAll(root);
  git(root, "config", "core.fsmonitor", join(root, "git"));
  for (const command of ["lint", "lint --staged"])
    expect(run(root, command, { PATH: [".", "", process.env.PATH].join(delimiter) }).status).toBe(0);
  expect(existsSync(join(root, "ran"))).toBe(false);
});
