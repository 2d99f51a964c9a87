import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";

/** Source of a function that parses `value` when first called: far cheaper at start-up than an object literal. */
export const lazyJson = (value: unknown): string =>
  `/* @__PURE__ */ ((parsed) => () => (parsed ??= JSON.parse(${JSON.stringify(JSON.stringify(value))})))()`;

/**
 * Writes `server/src/<module>.generated`, whose one export returns `value` as a `type`. The data stays in a JSON file
 * of its own, in dist/ too, so a command that does not need it does not even scan it.
 */
export function writeDataModule(module: string, name: string, type: string, value: unknown): void {
  const stem = `server/src/${module}.generated`;
  mkdirSync(dirname(stem), { recursive: true });
  writeFileSync(`${stem}.json`, JSON.stringify(value));
  writeFileSync(`${stem}.d.ts`, `export declare const ${name}: () => ${type};\n`);
  writeFileSync(
    `${stem}.js`,
    `let data;\nexport const ${name} = () => (data ??= require("./${basename(stem)}.json"));\n`,
  );
}
