import { join } from "node:path";
import { URI } from "vscode-uri";

/** The manual ships beside dist/, so the link needs no network. */
export const rulePageUri = (rule: string): string =>
  URI.file(join(__dirname, "..", "docs", "rules.md"))
    .with({ fragment: rule })
    .toString();
