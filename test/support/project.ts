import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { disk } from "../../server/src/io/disk";

export const ROOT = resolve(import.meta.dirname, "../..");

/** Public data that is not part of the project. Tests that need it are skipped without it. */
export const SHARED = resolve(ROOT, "../shared");
export const hasShared = existsSync(join(SHARED, "data/episodes"));

export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** Writes text and bytes as they are, and anything else as JSON. */
export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === "string" || content instanceof Uint8Array ? content : json(content),
    );
  }
}

/** A folder with these files, removed after the test. */
export function project(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "secbench-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

/** Only files that have been still for a moment are cached. */
export async function settle(root) {
  while (!readdirSync(root, { recursive: true }).every((name) => disk.stat(join(root, name)).isSettled))
    await sleep(20);
}
