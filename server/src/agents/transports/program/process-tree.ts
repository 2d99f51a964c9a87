import { spawn } from "node:child_process";
import { execa, type ResultPromise } from "execa";

const isWindows = process.platform === "win32";

const OPTIONS = { buffer: false, reject: false, detached: !isWindows, windowsHide: true } as const;

export interface ProcessTree {
  child: ResultPromise<typeof OPTIONS>;
  /** Ends the program and all that it started. */
  kill: () => Promise<unknown>;
}

/**
 * Kills a process group as soon as its input closes. The system closes it when this process ends, even by SIGKILL,
 * which no signal handler could act on.
 */
function guard(group: number): () => Promise<unknown> {
  const watchdog = spawn("/bin/sh", ["-c", `read -r _; kill -s KILL -- -${group}`], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  const ended = new Promise((resolve) => watchdog.on("close", resolve).on("error", resolve));
  return () => {
    watchdog.stdin.destroy();
    return ended;
  };
}

/** Starts a program, without a shell, so that nothing of it outlives this process. */
export function startProcessTree(
  [program = "", ...args]: readonly string[],
  cwd: string,
  env?: Record<string, string>,
): ProcessTree {
  const child = execa(program, args, { ...OPTIONS, cwd, env });
  const { pid } = child;
  if (pid === undefined) return { child, kill: () => Promise.resolve() };
  if (isWindows) return { child, kill: () => execa("taskkill", ["/pid", String(pid), "/t", "/f"], { reject: false }) };
  return { child, kill: guard(pid) };
}
