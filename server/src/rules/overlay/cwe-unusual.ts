import { once } from "../../base/collections";
import { joinWords } from "../../base/wording";
import { cweLabel } from "../../model/catalog/cwe";
import { removeFix, setFix } from "../rule";
import { primaryFix, unusedSecondaries } from "./cwe-mismatch";
import type { OverlayRule } from "./subject";

export const cweUnusual: OverlayRule = {
  id: "cwe-unusual",
  level: "warning",
  summary: "A secondary CWE that the taxonomy does not give this threat, or another primary for an `extended` threat.",
  details:
    "Each extra weakness makes an exact grade easier to get. The labels of `extended` threats are a model's, so silence this where you know better.",
  fix: "Choice: the taxonomy's, or remove it.",
  check({ events }, findings) {
    for (const planned of events) {
      const { event, threat, index } = planned;
      if (!threat) continue;
      const { primary, secondary = [] } = event.cwe ?? {};
      const usual = threat.cwe;
      if (primary && primary !== usual.primary && !findings.isReported("attack_plan", index, "cwe", "primary")) {
        findings.report({
          path: [...planned.path, "cwe", "primary"],
          message: `The usual primary weakness of ${threat.id} is ${cweLabel(usual.primary)}, not ${primary}.`,
          fixes: () => [primaryFix(planned, usual.primary)],
        });
      }
      const unused = once(() => unusedSecondaries(usual, event));
      secondary.forEach((id, position) => {
        if (id === undefined || id === usual.primary || usual.secondary.includes(id)) return;
        const path = [...planned.path, "cwe", "secondary", position];
        if (findings.isReported(...path)) return;
        findings.report({
          path,
          message: `${cweLabel(id)} is not among the secondaries of ${threat.id}, which has ${joinWords(usual.secondary) || "none"}.`,
          fixes: () => [...unused().map((each) => setFix(path, each)), removeFix(path, id)],
        });
      });
    }
  },
};
