import { spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { BIN, TEST_ENV } from "./cli";
import { project } from "./project";

/** Git without the settings of whoever runs the tests. */
export const GIT_ENV = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export const tryGit = (cwd, args, env = {}) =>
  spawnSync("git", args, { cwd, env: { ...TEST_ENV, ...GIT_ENV, ...env }, encoding: "utf8" });

export function git(cwd, ...args) {
  const { status, stdout, stderr } = tryGit(cwd, args);
  if (status !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}${stdout}`);
  return stdout;
}

export function commitAll(root, message = "Change") {
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--no-verify", "--allow-empty", "-m", message);
}

/** A git repository with these files in its working tree, and no commit. */
export function newRepository(files = {}, ...options) {
  const root = project(files);
  git(root, "init", "--quiet", "--initial-branch=main", ...options);
  return root;
}

export function committed(files) {
  const root = newRepository(files);
  commitAll(root, "Start");
  return root;
}

/** The built command, for a shell script. */
export const SHELL_COMMAND = `"${process.execPath}" "${BIN}"`;
