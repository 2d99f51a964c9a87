import { execFile, spawnSync, type SpawnSyncOptions } from "node:child_process";
import { InputError } from "../../base/errors";

/** Paths are names, not patterns, and a partial clone must not reach for the network. */
const optionsAt = (cwd: string) => ({
  cwd,
  env: { ...process.env, GIT_LITERAL_PATHSPECS: "1", GIT_NO_LAZY_FETCH: "1" },
  maxBuffer: Infinity,
});

function failure(args: readonly string[], stderr: Buffer | string | null, error?: Error): InputError {
  const cause = stderr?.toString().trim().split("\n")[0] || error?.message;
  return new InputError(`git ${args[0] ?? ""} failed${cause ? `: ${cause}` : "."}`);
}

/** What git prints. Past a `maxBuffer`, git is stopped and the output ends early. */
export function git(folder: string, args: readonly string[], options: SpawnSyncOptions = {}): Buffer {
  const { status, stdout, stderr, error } = spawnSync("git", args, { ...optionsAt(folder), ...options });
  if (status === 0 || (error && "code" in error && error.code === "ENOBUFS")) return stdout as Buffer;
  throw failure(args, stderr, error);
}

/** For calls that run side by side. */
export const startGit = (folder: string, args: readonly string[]): Promise<Buffer> =>
  new Promise((resolve, reject) => {
    execFile("git", args, { ...optionsAt(folder), encoding: "buffer" }, (error, stdout, stderr) => {
      if (error) reject(failure(args, stderr, error));
      else resolve(stdout);
    });
  });

export const gitLine = (folder: string, ...args: string[]): string => git(folder, args).toString().replace(/\n$/, "");

/** The fields of output that was asked for with `-z`. */
export const fields = (output: Buffer): string[] => output.toString().split("\0").slice(0, -1);
