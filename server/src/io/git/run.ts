import { execFile, spawnSync, type SpawnSyncOptions } from "node:child_process";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";
import { once } from "../../base/collections";
import { InputError } from "../../base/errors";

/** Given a bare name, Windows would run a repository's own git.exe, as would any system with `.` on its PATH. */
const program = once(() => {
  for (const entry of process.env.PATH?.split(delimiter) ?? []) {
    const folder = entry.replace(/^"(.*)"$/, "$1");
    const found = isAbsolute(folder) && which.sync(join(folder, "git"), { nothrow: true, pathExt: ".EXE" });
    if (found) return found;
  }
  throw new InputError("git is not on the PATH.");
});

/** That setting names a program, which git would run on reading the index. */
const WITHOUT_MONITOR = ["-c", "core.fsmonitor="];

/** Paths are names, not patterns, and a partial clone must not reach for the network. */
const optionsAt = (cwd: string, env?: NodeJS.ProcessEnv) => ({
  cwd,
  env: { ...process.env, GIT_LITERAL_PATHSPECS: "1", GIT_NO_LAZY_FETCH: "1", ...env },
  maxBuffer: Infinity,
});

function failure(args: readonly string[], stderr: Buffer | string | null, error?: Error): InputError {
  const cause = stderr?.toString().trim().split("\n")[0] || error?.message;
  return new InputError(`git ${args[0] ?? ""} failed${cause ? `: ${cause}` : "."}`);
}

/** What git prints. Past a `maxBuffer`, git is stopped and the output ends early. */
export function git(folder: string, args: readonly string[], { env, ...options }: SpawnSyncOptions = {}): Buffer {
  const { status, stdout, stderr, error } = spawnSync(program(), [...WITHOUT_MONITOR, ...args], {
    ...optionsAt(folder, env),
    ...options,
  });
  if (status === 0 || (error && "code" in error && error.code === "ENOBUFS")) return stdout as Buffer;
  throw failure(args, stderr, error);
}

/** For questions that git may be unable to answer. */
export function tryGit(folder: string, args: readonly string[], options?: SpawnSyncOptions): Buffer | undefined {
  try {
    return git(folder, args, options);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** For calls that run side by side. */
export const startGit = (folder: string, args: readonly string[]): Promise<Buffer> =>
  new Promise((resolve, reject) => {
    execFile(
      program(),
      [...WITHOUT_MONITOR, ...args],
      { ...optionsAt(folder), encoding: "buffer" },
      (error, stdout, stderr) => {
        if (error) reject(failure(args, stderr, error));
        else resolve(stdout);
      },
    );
  });

export const gitLine = (folder: string, ...args: string[]): string => git(folder, args).toString().replace(/\n$/, "");

/** The fields of output that was asked for with `-z`. */
export const fields = (output: Buffer): string[] => output.toString().split("\0").slice(0, -1);
