import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allWeaknesses } from "../../server/src/model/catalog/cwe";
import { gradeCwe } from "../../server/src/model/catalog/cwe-grade";
import { suggestAnnotation } from "../../server/src/model/catalog/suggest";
import { builtInTaxonomy } from "../../server/src/model/catalog/taxonomy";
import { SHARED, hasShared } from "../support/project";

test.each([
  ["cwe 345", "CWE-345", "exact"],
  [345, "CWE-345", "exact"],
  ["CWE-346", "CWE-345", "parent_child"],
  ["CWE-77", "CWE-1427", "parent_child"],
  ["CWE-74", "CWE-1427", "related"],
  ["CWE-346", "CWE-347", "related"],
  ["CWE-311", "CWE-345", "none"],
  ["CWE-1000", "CWE-345", "none"],
  ["CWE-345 or CWE-20", "CWE-345", "none"],
  [undefined, "CWE-345", "none"],
])("%s against %s is %s", (guess, truth, grade) => expect(gradeCwe(guess, [truth])).toBe(grade));

test("a threat outside the taxonomy gets its weakness by prefix, else the general one", () => {
  const cweOf = (id) => suggestAnnotation(builtInTaxonomy(), id).cwe;
  expect([cweOf("gnss_new").primary, cweOf("replay_new").primary, cweOf("new")]).toEqual([
    "CWE-345",
    "CWE-294",
    { primary: "CWE-20", secondary: ["CWE-693"] },
  ]);
});

test.skipIf(!hasShared)("the catalogue has every live weakness of MITRE's current release", () => {
  const { entries } = JSON.parse(readFileSync(join(SHARED, "data/cwe-4.19.1.json"), "utf8"));
  const live = Object.keys(entries).filter(
    (id) => entries[id].kind === "weakness" && entries[id].status !== "Deprecated",
  );
  const relations = ({ name, parents, peers }) => ({ name, parents, peers });
  expect(allWeaknesses().map(({ number }) => String(number))).toEqual(live);
  expect(allWeaknesses().map(relations)).toEqual(live.map((id) => relations(entries[id])));
});
