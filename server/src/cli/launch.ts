import { readFileSync } from "node:fs";
import { createRequire, wrap } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { sha256 } from "../json/canonical";
import type { Cache } from "../io/cache";

type ModuleFunction = (exports: object, require: NodeJS.Require, module: object, file: string, folder: string) => void;

/**
 * Runs another program of dist/ with the bytecode that an earlier run left, which halves its start-up. Node does this
 * itself only from version 22 on.
 */
export function launch(program: string, cache: Cache): void {
  const filename = join(__dirname, `${program}.js`);
  const source = readFileSync(filename);
  // V8 checks its own version and flags, but of the source only the length.
  const digest = sha256(source);
  const key = `bytecode:${program}:${process.version}`;
  const stored = cache.get(key) as { digest: string; bytecode: Buffer } | undefined;
  const cachedData = stored?.digest === digest ? stored.bytecode : undefined;

  const script = new Script(wrap(source.toString()), { filename, cachedData });
  // By the end, the functions that a run needs have been compiled.
  if (!cachedData || script.cachedDataRejected)
    process.once("exit", () => cache.set(key, { digest, bytecode: script.createCachedData() }));
  (script.runInThisContext() as ModuleFunction)({}, createRequire(filename), {}, filename, __dirname);
}
