import { sep } from "node:path";
import { folderHolding, type Files } from "../io/files";
import type { JsonDocument } from "../json/document";
import { spanAt } from "../json/locate";
import { CONFIG_FILE } from "../model/config/config";
import type { Finding } from "../rules/rule";

/** What came with the repository around `folder`, as far as can be told: git's work tree, else the configuration's folder. */
export function boundaryOf(files: Files, folder: string): string {
  const holding = (name: string) => folderHolding(files, folder, name);
  return files.realPath(holding(".git") ?? holding(CONFIG_FILE) ?? folder);
}

/** Both are real paths. Git's own folder is not a part of what was cloned, and may hold credentials. */
export function liesWithin(boundary: string, file: string): boolean {
  const prefix = boundary.endsWith(sep) ? boundary : boundary + sep;
  return file.startsWith(prefix) && !file.startsWith(`.git${sep}`, prefix.length);
}

const CONCEALED =
  "There is a mistake here. The file lies outside the repository, so it is shown or fixed only if you name it on the command line too.";

/**
 * Findings that keep their rule and place, and have no text of the file and no fixes. A repository can point to any
 * file of the user's, through a link or its configuration.
 */
export function conceal(document: JsonDocument, findings: Finding[]): Finding[] {
  if (document.text === "") return findings;
  return findings.map(({ rule, severity, path, anchor, span = spanAt(document, path, anchor) }) => ({
    rule,
    severity,
    path: [],
    span,
    message: CONCEALED,
    isConcealed: true,
  }));
}
