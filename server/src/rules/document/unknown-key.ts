import { didYouMean, joinWords, quote } from "../../base/wording";
import { removeFix, renameFix, type Rule } from "../rule";
import { intendedKey, type DocumentSubject } from "./subject";

export const unknownKey: Rule<DocumentSubject> = {
  id: "unknown-key",
  level: "warning",
  summary: "A key that the schema does not know.",
  details:
    "It has no effect. Keys that start with `x-` are yours to use. Silence this for overlays from a tool with more keys.",
  fix: "Choice: the nearest key, or remove it.",
  check(subject, findings) {
    if (subject.document.errors.length > 0) return;
    for (const violation of subject.violations) {
      if (violation.kind !== "unknown-key") continue;
      const path = [...violation.path, violation.key];
      if (findings.isReported(...path)) continue;
      const meant = intendedKey(subject, violation);
      const known = Object.keys(violation.schema.properties ?? {}).filter((key) => key !== "$schema");
      const advice = meant ? didYouMean([meant]) : ` Here the keys are ${joinWords(known)}; start your own with "x-".`;
      findings.report({
        path,
        anchor: "key",
        message: `${quote(violation.key)} is not a known key.${advice}`,
        fixes: () => [...(meant ? [renameFix(path, meant)] : []), removeFix(path, quote(violation.key))],
      });
    }
  },
};
