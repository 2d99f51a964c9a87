import { join } from "node:path";
import { expect } from "vitest";
import { applyEdits } from "../../server/src/json/edit";
import { checkFile } from "../../server/src/project/check-file";
import { locateFindings } from "../../server/src/rules/diagnostic";
import { workspaceAt } from "../support/engine";
import { aRepository } from "../support/fixtures";
import { project } from "../support/project";

/** The findings of one file, each with the text that it marks and the text that each of its fixes gives. */
export function check(files, name = "a.overlay.json") {
  const root = project(files);
  const { document, findings } = checkFile(workspaceAt(root), join(root, name), true);
  const lines = document.text.split("\n");
  return locateFindings(document, findings).map((diagnostic, index) => ({
    ...diagnostic,
    marked: lines[diagnostic.line - 1].slice(
      diagnostic.column - 1,
      diagnostic.endLine === diagnostic.line ? diagnostic.endColumn - 1 : undefined,
    ),
    fixes: (findings[index].fixes?.() ?? []).map(({ title, safe = false, edits }) => ({
      title,
      safe,
      text: applyEdits(document, edits).text,
    })),
  }));
}

export const rulesOf = (files, name?) => check(files, name).map(({ rule }) => rule);

export const rulesAfter = (change, episode?) => rulesOf(aRepository(change, episode));

/** Asserts that a file has this one finding, and that its first fix, if `fix` says what kind it is, leaves it clean. */
export function expectOne(files, { fix = undefined, ...expected }) {
  const found = check(files);
  expect(found).toMatchObject([expected]);
  const [first] = found[0].fixes;
  expect(first && (first.safe ? "safe" : "choice")).toBe(fix);
  if (first) expect(rulesOf({ ...files, "a.overlay.json": first.text })).toEqual([]);
}
