import { writeFileSync } from "node:fs";

/** Source of a function that parses `value` when first called: far cheaper at start-up than an object literal. */
export const lazyJson = (value: unknown): string =>
  `/* @__PURE__ */ ((parsed) => () => (parsed ??= JSON.parse(${JSON.stringify(JSON.stringify(value))})))()`;

/** Writes `server/src/<module>.generated`, whose one export returns `value` as a `type`. */
export function writeDataModule(module: string, name: string, type: string, value: unknown): void {
  writeFileSync(`server/src/${module}.generated.d.ts`, `export declare const ${name}: () => ${type};\n`);
  writeFileSync(`server/src/${module}.generated.js`, `export const ${name} = ${lazyJson(value)};\n`);
}
