import { once } from "../../base/collections";
import type { Path } from "../../json/value";
import { cweLabel, findCwe } from "../../model/catalog/cwe";
import { suggestAnnotation } from "../../model/catalog/suggest";
import { removeFix, setFix } from "../rule";
import { primaryFix, unusedSecondaries } from "./cwe-mismatch";
import type { OverlayRule } from "./subject";

const TROUBLE = {
  category: "is a category, not a weakness",
  view: "is a view, not a weakness",
  deprecated: "is deprecated",
};

/** Why `id` cannot annotate an attack, to follow the id in a sentence. */
export function cweTrouble(id: string): string | undefined {
  const kind = findCwe(id)?.kind;
  return kind === "weakness" ? undefined : kind ? TROUBLE[kind] : "is not in MITRE's catalogue";
}

export const cweUnknown: OverlayRule = {
  id: "cwe-unknown",
  level: "error",
  summary: "A CWE id that is no live weakness: absent, a category, a view, or deprecated.",
  details: "An agent's answer can only be graded against a weakness.",
  fix: "Choice: one of the threat's own, or remove a secondary.",
  check({ events, taxonomy }, findings) {
    for (const planned of events) {
      const { event, path: eventPath } = planned;
      const { primary, secondary = [] } = event.cwe ?? {};
      const suggested = once(() => suggestAnnotation(taxonomy, event.type ?? "").cwe);
      const unused = once(() => unusedSecondaries(suggested(), event));
      const check = (id: string | undefined, ...place: Path) => {
        const trouble = id && cweTrouble(id);
        if (!trouble) return;
        const path = [...eventPath, "cwe", ...place];
        const isPrimary = place.length === 1;
        const choices = isPrimary ? [suggested().primary] : unused();
        findings.report({
          path,
          message: `${id} ${trouble}. ${choices[0] ? `Name a weakness, such as ${cweLabel(choices[0])}.` : "Name a weakness, or remove it."}`,
          fixes: () =>
            isPrimary
              ? [primaryFix(planned, suggested().primary)]
              : [...choices.map((choice) => setFix(path, choice)), removeFix(path, id)],
        });
      };
      check(primary, "primary");
      secondary.forEach((id, index) => check(id, "secondary", index));
    }
  },
};
