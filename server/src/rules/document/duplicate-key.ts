import type { Node } from "jsonc-parser";
import { quote } from "../../base/wording";
import type { Fix, Rule } from "../rule";
import type { DocumentSubject } from "./subject";

const remove = (which: string, property: Node): Fix => ({
  title: `Remove the ${which} one`,
  edits: [{ op: "remove-property", offset: property.offset }],
});

export const duplicateKey: Rule<DocumentSubject> = {
  id: "duplicate-key",
  level: "error",
  summary: "A key twice in one object.",
  details: "JSON readers disagree on which one counts, so the file could mean two things.",
  fix: "Choice: remove either one.",
  check({ document }, findings) {
    // A missing bracket merges objects, and their keys with them.
    if (document.errors.length > 0) return;
    for (const { path, earlier, later } of document.duplicateKeys()) {
      findings.report({
        path,
        span: later.children?.[0],
        message: `${quote(path.at(-1))} appears twice in this object. Keep one of them.`,
        fixes: () => [remove("earlier", earlier), remove("later", later)],
      });
    }
  },
};
