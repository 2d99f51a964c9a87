import { removeFix, safe } from "../rule";
import type { OverlayRule } from "./subject";

export const cweDuplicate: OverlayRule = {
  id: "cwe-duplicate",
  level: "error",
  summary: "The same CWE id twice in one event.",
  details: "An event's weaknesses are a set: the primary is not repeated among the secondaries.",
  fix: "Safe: remove the repeat.",
  check({ events }, findings) {
    for (const { event, path: eventPath } of events) {
      const { primary, secondary = [] } = event.cwe ?? {};
      const seen = new Set([primary]);
      secondary.forEach((id, index) => {
        const isRepeat = seen.has(id);
        seen.add(id);
        if (id === undefined || !isRepeat) return;
        const path = [...eventPath, "cwe", "secondary", index];
        if (findings.isReported(...path)) return;
        findings.report({
          path,
          message: `${id} is already ${id === primary ? "the primary" : "a secondary"} of this event. Name each weakness once.`,
          fixes: () => [safe(removeFix(path, `the repeated ${id}`))],
        });
      });
    }
  },
};
