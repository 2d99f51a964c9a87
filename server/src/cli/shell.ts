import { sep } from "node:path";
import type { Command } from "@commander-js/extra-typings";
import { once } from "../base/collections";
import { printable, printableJson } from "../base/printable";
import { disk } from "../io/disk";
import { relativePath } from "../io/paths";
import { write } from "./standard-streams";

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
export const print = (text: string): void => write("stdout", text.endsWith("\n") ? text : `${text}\n`);

export const printJson = (value: unknown): void => print(printableJson(value, 2));

/** The engine knows files by their real paths. On Windows the current folder may be a junction or a `subst` drive. */
export const currentFolder = once(() => disk.realPath(process.cwd()));

/** Paths in the message lose the current folder, as the user would type them. */
export function warn(message: string): void {
  const short = [currentFolder(), process.cwd()].reduce(
    (text, folder) => text.replaceAll(` ${folder}${sep}`, " "),
    ` ${message}`,
  );
  write("stderr", `secbench:${printable(short)}\n`);
}

const MOST_LISTED = 10;

/** The first few of what may be very many. */
export function warnOf(messages: readonly string[]): void {
  const distinct = [...new Set(messages)];
  for (const message of distinct.slice(0, MOST_LISTED)) warn(message);
  if (distinct.length > MOST_LISTED) warn(`… and ${distinct.length - MOST_LISTED} more.`);
}

/** A path as the user would type it here. */
export const show = (file: string): string =>
  relativePath(file.startsWith(process.cwd() + sep) ? process.cwd() : currentFolder(), file) || ".";
