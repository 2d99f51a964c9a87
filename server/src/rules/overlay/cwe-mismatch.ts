import type { Edit } from "../../json/edit";
import { cweLabel } from "../../model/catalog/cwe";
import { suggestAnnotation } from "../../model/catalog/suggest";
import type { EventDraft } from "../../model/overlay/overlay";
import type { Fix } from "../rule";
import type { OverlayRule, PlannedEvent } from "./subject";

const PROTECTION_MECHANISM_FAILURE = "CWE-693";

/** Also takes the id out of the secondaries, where it would be a duplicate. */
export function primaryFix({ event, path }: PlannedEvent, id: string): Fix {
  const removals = (event.cwe?.secondary ?? [])
    .flatMap((each, index): Edit[] =>
      each === id ? [{ op: "remove", path: [...path, "cwe", "secondary", index] }] : [],
    )
    .reverse();
  return {
    title: `Change to ${cweLabel(id)}`,
    edits: [{ op: "set", path: [...path, "cwe", "primary"], value: id }, ...removals],
  };
}

/** Those of a threat's secondaries that an event does not name yet. */
export const unusedSecondaries = (usual: { secondary: readonly string[] }, { cwe }: EventDraft): string[] =>
  usual.secondary.filter((each) => each !== cwe?.primary && !cwe?.secondary?.includes(each));

export const cweMismatch: OverlayRule = {
  id: "cwe-mismatch",
  level: "error",
  summary:
    "Another primary CWE than the paper, or the repository's taxonomy, gives this threat; or CWE-693 as a primary.",
  details:
    "The benchmark maps each threat to its weakness once, so that scores can be compared. CWE-693 is too general for a primary.",
  fix: "Choice: the taxonomy's.",
  check({ events, taxonomy }, findings) {
    for (const planned of events) {
      const { event, threat, index } = planned;
      const primary = event.cwe?.primary;
      const contradicts = threat !== undefined && threat.origin !== "extended" && primary !== threat.cwe.primary;
      if (!primary || !(contradicts || primary === PROTECTION_MECHANISM_FAILURE)) continue;
      if (findings.isReported("attack_plan", index, "cwe", "primary")) continue;
      const wanted = suggestAnnotation(taxonomy, event.type ?? "").cwe.primary;
      findings.report({
        path: [...planned.path, "cwe", "primary"],
        message: contradicts
          ? `The primary weakness of ${threat.id} is ${cweLabel(wanted)}, not ${primary}.`
          : `${cweLabel(primary)} is too general for a primary. Name a concrete weakness, such as ${cweLabel(wanted)}.`,
        fixes: () => [primaryFix(planned, wanted)],
      });
    }
  },
};
