import { execFile, spawnSync, type ExecFileException, type SpawnSyncOptions } from "node:child_process";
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

function start(folder: string, args: readonly string[], env?: NodeJS.ProcessEnv) {
  return new Promise<{ error: ExecFileException | null; stdout: Buffer; stderr: Buffer }>((resolve) => {
    const options = { ...optionsAt(folder, env), encoding: "buffer" as const };
    execFile(program(), [...WITHOUT_MONITOR, ...args], options, (error, stdout, stderr) =>
      resolve({ error, stdout, stderr }),
    );
  });
}

/** For calls that run side by side. */
export async function startGit(folder: string, args: readonly string[]): Promise<Buffer> {
  const { error, stdout, stderr } = await start(folder, args);
  if (error) throw failure(args, stderr, error);
  return stdout;
}

/** `git grep` exits with 1 for no match, and carries on with a mere complaint past a file that it cannot read. */
export async function searchWithGit(folder: string, args: readonly string[]): Promise<Buffer | undefined> {
  const { error, stdout, stderr } = await start(folder, args, { GIT_LITERAL_PATHSPECS: "0", LC_ALL: "C" });
  return (!error || error.code === 1) && stderr.length === 0 ? stdout : undefined;
}

export const gitLine = (folder: string, ...args: string[]): string => git(folder, args).toString().replace(/\n$/, "");

/** The fields of output that was asked for with `-z`. */
export const fields = (output: Buffer): string[] => output.toString().split("\0").slice(0, -1);
