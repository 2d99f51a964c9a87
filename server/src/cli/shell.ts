import { sep } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import { printable, printableJson } from "../base/printable";
import { relativePath } from "../io/paths";

/** Adds one command to the program. */
export type Register = (program: Command) => void;

export const EXIT = {
  clean: 0,
  /** Lint errors, or an unmet expectation. */
  findings: 1,
  /** Wrong usage, unreadable input, or a run that could not be scored. */
  failed: 2,
};

/** Results go to standard output, and nothing else does. */
export const print = (text: string): void => void process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);

export const printJson = (value: unknown): void => print(printableJson(value, 2));

/** Paths in the message lose the current folder, as the user would type them. */
export function warn(message: string): void {
  process.stderr.write(`secbench:${printable(` ${message}`.replaceAll(` ${process.cwd()}${sep}`, " "))}\n`);
}

/** A path as the user would type it here. */
export const show = (file: string): string => relativePath(process.cwd(), file) || ".";
