import { Option } from "@commander-js/extra-typings";
import type { Batch } from "../agents/model-batch";
import { DEFAULT_CONCURRENCY } from "../base/jobs";
import { printable } from "../base/printable";
import { wholeNumber } from "./options";
import { EXIT, print, warn } from "./shell";

export const modelOption = () =>
  new Option("--agent <name>", 'a model from "agents" in secbench.config.json').makeOptionMandatory();

export const concurrencyOption = () =>
  new Option("--concurrency <n>", "requests at a time").argParser(wholeNumber(1)).default(DEFAULT_CONCURRENCY);

/** Ends `summary` with what was left to do. */
export function reportBatch({ kept, errors, skipped, stopReason }: Batch<unknown>, summary: string): void {
  new Set(errors).forEach(warn);
  if (stopReason !== undefined && skipped > 0) warn(`The run was stopped. ${stopReason}`);
  const notes = [
    kept > 0 && `${kept} already there`,
    errors.length > 0 && `${errors.length} failed`,
    skipped > 0 && `${skipped} not started`,
  ].filter(Boolean);
  const advice = errors.length > 0 ? " Run the same command again to go on." : "";
  print(`${[printable(summary), ...notes].join("; ")}.${advice}`);
  if (errors.length > 0) process.exitCode = EXIT.failed;
}
