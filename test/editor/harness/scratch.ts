import { cpSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const ROOT = resolve(".");

export const scratchFolder = () => realpathSync(mkdtempSync(join(tmpdir(), "secbench-editor-")));

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
}

export const copyExamples = (folder) => cpSync(join(ROOT, "examples"), folder, { recursive: true });
