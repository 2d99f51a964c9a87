import { isAscii } from "node:buffer";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isJsonFile } from "../paths";
import type { GitEntry, Listing } from "./listing";
import { fields, tryGit } from "./run";

export const ATTRIBUTES_FILE = ".gitattributes";

/** Whether a `.gitattributes` can make a checkout differ from the blobs on every system. */
export const mayConvert = (bytes: Uint8Array): boolean =>
  /\s(eol=crlf|ident\b|working-tree-encoding=)/.test(Buffer.from(bytes).toString());

type Attributes = Record<string, string | undefined>;

/** The attributes of the JSON files in `commit`, or else in the index. */
export function attributesIn(top: string, listing: Listing, commit: string | undefined): Map<string, Attributes> {
  const input = Array.from(listing.from(""), ({ path }) => (isJsonFile(path) ? `${path}\0` : "")).join("");
  const ask = (env?: NodeJS.ProcessEnv) =>
    tryGit(top, ["check-attr", "--cached", "--all", "-z", "--stdin"], { input, env });
  const output = commit === undefined ? ask() : withIndexOf(top, commit, ask);

  const found = new Map<string, Attributes>();
  const parts = output ? fields(output) : [];
  for (let index = 0; index < parts.length; index += 3) {
    const [path = "", name = "", value] = parts.slice(index, index + 3);
    found.set(path, { ...found.get(path), [name]: value });
  }
  return found;
}

/** Before version 2.40, git reads attributes from an index but not from a commit. */
function withIndexOf<T>(top: string, commit: string, use: (env: NodeJS.ProcessEnv) => T): T | undefined {
  const folder = mkdtempSync(join(tmpdir(), "secbench-"));
  const env = { GIT_INDEX_FILE: join(folder, "index") };
  try {
    return tryGit(top, ["read-tree", "--no-sparse-checkout", commit], { env }) && use(env);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A blob as a checkout has it. Git is not asked to convert it, as that would run filters, and LFS would download. */
export function checkedOut({ id }: GitEntry, blob: Uint8Array, attributes: Attributes): Uint8Array {
  const { text, eol, ident, "working-tree-encoding": encoding = "UTF-8" } = attributes;
  let content = Buffer.from(blob).toString("latin1");
  if (ident === "set") content = content.replaceAll("$Id$", () => `$Id: ${id} $`);
  if (eol === "crlf" && text !== "unset" && !(text === "auto" && content.includes("\r")))
    content = content.replace(/\r?\n/g, "\r\n");
  const staysUtf8 = /^(UTF-?8|unset)$/i.test(encoding) || (isAscii(blob) && !/^(UTF|UCS)/i.test(encoding));
  // Only UTF-8 is read, so one other encoding stands for all.
  return Buffer.from(content, staysUtf8 ? "latin1" : "utf16le");
}
