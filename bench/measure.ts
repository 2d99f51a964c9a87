import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { median } from "simple-statistics";

export interface Bench {
  /** A folder that is removed at the end. */
  scratch: string;
  /** Where `secbench` keeps its cache, inside `scratch`. */
  cache: string;
  overlays: number;
  seed: number;
  runs: number;
}

export interface Timed {
  command: string[];
  /** Runs before each measurement, untimed. */
  prepare?: () => void;
  /** The exit code that the command must have, so that a failure never passes for speed. */
  status?: number;
}

export const secbench = (...args: string[]): string[] => [process.execPath, resolve("dist/secbench.js"), ...args];

export function run(cwd: string, { command: [program = "", ...args], prepare, status = 0 }: Timed): number {
  prepare?.();
  const start = performance.now();
  const result = spawnSync(program, args, {
    cwd,
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (result.status !== status)
    throw new Error(
      `${[program, ...args].join(" ")} exited with ${String(result.status)}: ${result.stderr.slice(0, 500)}`,
    );
  return performance.now() - start;
}

/** Median milliseconds. The commands take turns, so that a busy moment hits all alike, after one round to warm up. */
export function time<Name extends string>(
  cwd: string,
  runs: number,
  commands: Record<Name, Timed>,
): Record<Name, number> {
  const entries = Object.entries<Timed>(commands);
  const rounds = Array.from({ length: runs + 1 }, () => entries.map(([, timed]) => run(cwd, timed))).slice(1);
  return Object.fromEntries(
    entries.map(([name], index) => [name, median(rounds.map((round) => round[index] ?? NaN))]),
  ) as Record<Name, number>;
}

/** `command` with a hook that notes its peak memory as it exits, and a function that then gives it in MB. */
export function watchMemory(
  { scratch }: Bench,
  [node = "", ...args]: string[],
): { command: string[]; peak: () => number } {
  const [hook, note] = [join(scratch, "peak.cjs"), join(scratch, "peak.txt")];
  // On Linux a child inherits `maxRSS` from the process that forked it.
  const kilobytes =
    process.platform === "linux"
      ? String.raw`/VmHWM:\s*(\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1]`
      : "String(process.resourceUsage().maxRSS)";
  writeFileSync(
    hook,
    `const fs = require("fs"); process.on("exit", () => fs.writeFileSync(${JSON.stringify(note)}, ${kilobytes}));`,
  );
  return { command: [node, "--require", hook, ...args], peak: () => Number(readFileSync(note, "utf8")) / 1024 };
}

/** One run: its milliseconds, and its peak memory in MB. */
export function runWatched(bench: Bench, cwd: string, timed: Timed): { milliseconds: number; megabytes: number } {
  const { command, peak } = watchMemory(bench, timed.command);
  return { milliseconds: run(cwd, { ...timed, command }), megabytes: peak() };
}

export const peakMemory = (bench: Bench, cwd: string, timed: Timed): number => runWatched(bench, cwd, timed).megabytes;

const formatted = (milliseconds: number) =>
  milliseconds >= 1000 ? `${(milliseconds / 1000).toFixed(2)} s` : `${Number(milliseconds.toPrecision(3))} ms`;

/** Prints one figure and, given what to compare it with, the ratio. */
export function show(label: string, milliseconds: number, versus?: [name: string, milliseconds: number]): void {
  const ratio = versus
    ? `${(milliseconds / versus[1]).toFixed(2).padStart(8)} × ${versus[0]} (${formatted(versus[1])})`
    : "";
  console.log(`  ${label.padEnd(52)}${formatted(milliseconds).padStart(10)}${ratio}`);
}

export const showMemory = (label: string, megabytes: number): void =>
  console.log(`  ${label.padEnd(52)}${`${Math.round(megabytes)} MB`.padStart(10)}`);
