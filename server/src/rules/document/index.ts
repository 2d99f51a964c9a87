import { LIMITS } from "../../base/limits";
import { Findings, fileFinding, unreadable, type Rule } from "../rule";
import { duplicateKey } from "./duplicate-key";
import { inexactNumber, roundedNumber } from "./inexact-number";
import { schema } from "./schema";
import type { DocumentSubject } from "./subject";
import { syntax } from "./syntax";
import { unknownKey } from "./unknown-key";

export const DOCUMENT_RULES: readonly Rule<DocumentSubject>[] = [
  syntax,
  duplicateKey,
  schema,
  unknownKey,
  inexactNumber,
  roundedNumber,
];

/** The checks that every kind of file starts with. */
export function checkDocument(subject: DocumentSubject, rules = DOCUMENT_RULES): Findings {
  const findings = new Findings().run(rules, subject);
  if (subject.document.tooDeep) {
    findings.all.push(fileFinding(unreadable, `The file is nested deeper than the limit of ${LIMITS.nesting} levels.`));
  }
  return findings;
}
