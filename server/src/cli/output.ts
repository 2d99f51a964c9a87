import { resolve } from "node:path";
import { InputError } from "../base/errors";
import { printable, printableJson } from "../base/printable";
import { disk } from "../io/disk";
import { attempt, readText } from "../io/files";
import { isJsonLines } from "../io/paths";
import { createFile } from "../io/write";
import { print } from "./shell";

/** Prints `values` as JSON, or writes them to a new file. What is there may be someone's work, and is never replaced. */
export function deliver(values: readonly unknown[], out: string | undefined, what: string): void {
  const asLines = out === undefined ? values.length > 1 : isJsonLines(out);
  const text = values.map((value) => `${printableJson(value, asLines ? undefined : 2)}\n`).join("");
  if (out === undefined) {
    print(text);
    return;
  }
  if (values.length > 1 && !asLines) throw new InputError(`${what} need a .jsonl file, not ${out}.`);
  const isSame = () => attempt(() => readText(disk, resolve(out), Buffer.byteLength(text))) === text;
  if (createFile(resolve(out), text)) print(`Wrote ${what} to ${printable(out)}.`);
  else if (isSame()) print(`${printable(out)} already holds the same ${what}, so nothing was written.`);
  else throw new InputError(`${out} is already there with other content. Delete it first, or name another file.`);
}
