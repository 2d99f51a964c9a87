import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "./project";

export const BIN = join(ROOT, "dist/secbench.js");

/** Keeps tests out of the user's own cache. */
export const TEST_ENV = { ...process.env, NO_COLOR: "1", SECBENCH_CACHE_DIR: join(tmpdir(), "secbench-test-cache") };

/** Runs the built command. `json` parses its standard output. */
export function secbench(cwd, args, { env = {}, input = undefined } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    input,
    env: { ...TEST_ENV, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: 150_000,
  });
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}
