import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MITRE = `Common Weakness Enumeration (CWE™)

Copyright © 2006–2026, The MITRE Corporation. CWE, CWSS, CWRAF, and the CWE logo are trademarks of The MITRE
Corporation. The MITRE Corporation hereby grants you a non-exclusive, royalty-free license to use CWE for research,
development, and commercial purposes. Any copy you make for such purposes is authorized on the condition that you
reproduce MITRE's copyright designation and this license in any such copy.
Terms of use: https://cwe.mitre.org/about/termsofuse.html`;

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(folder: string): string {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Record<string, string>;
  const texts = readdirSync(folder)
    .filter((name) => /^(licen[sc]e|notice|copying)/i.test(name))
    .map((name) => readFileSync(join(folder, name), "utf8").trim());
  return [[manifest.name, manifest.version, manifest.license].join(" "), ...texts].join("\n\n");
}

/** Collects the licence of every package that is bundled. */
export function writeNotices(bundledFiles: string[]): void {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [MITRE, ...[...folders].map(noticeOf).sort()];
  writeFileSync("dist/THIRD-PARTY-NOTICES", notices.join(`\n\n${"-".repeat(80)}\n\n`) + "\n");
}
