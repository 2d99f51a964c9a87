import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../server/src/base/collections";
import { cweNotice } from "./cwe-catalog";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function licenceOf(folder: string): { title: string; text: string } {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Record<string, string>;
  const texts = readdirSync(folder)
    .filter((name) => /^(licen[sc]e|notice|copying)/i.test(name))
    .map((name) => readFileSync(join(folder, name), "utf8").trim());
  return { title: [manifest.name, manifest.version, manifest.license].join(" "), text: texts.join("\n\n") };
}

/** Collects the licence of every package that is bundled. Packages with the same text share it. */
export function writeNotices(bundledFiles: string[]): void {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const byText = groupBy([...folders].sort().map(licenceOf), ({ text }) => text);
  const notices = [
    cweNotice(),
    ...Array.from(byText, ([text, packages]) => `${packages.map(({ title }) => title).join("\n")}\n\n${text}`),
  ];
  writeFileSync("dist/THIRD-PARTY-NOTICES", notices.join(`\n\n${"-".repeat(80)}\n\n`) + "\n");
}
