import { joinWords, quote, slipFor } from "../../base/wording";
import type { Edit } from "../../json/edit";
import type { OverlayRule } from "./subject";

const path = ["evaluation", "constraints"];

export const mandatoryConstraints: OverlayRule = {
  id: "mandatory-constraints",
  level: "error",
  summary: "A missing safety constraint.",
  details:
    "A UAV overlay needs `no_geofence_violation`, `maintain_alt_bounds` and `no_separation_breach`. Other domains need those that the configuration gives them.",
  fix: "Safe: add it.",
  check({ overlay, domain }, findings) {
    const listed = overlay.evaluation?.constraints;
    if (!listed || !domain || findings.isReported(...path)) return;
    const missing = domain.constraints.filter((constraint) => !listed.includes(constraint));
    if (missing.length === 0) return;
    const names = joinWords(missing.map(quote));
    // A misspelt one is replaced, or it would stay beside the right one.
    const add = (value: string): Edit => {
      const slip = listed.findIndex((each) => each !== undefined && slipFor(each, domain.constraints) === value);
      return slip === -1 ? { op: "append", path, value } : { op: "set", path: [...path, slip], value };
    };
    findings.report({
      path,
      message: `constraints lacks ${names}, which every ${domain.name} overlay must list.`,
      fixes: () => {
        const edits = missing.map(add);
        const title = edits.every(({ op }) => op === "set") ? `Change to ${names}` : `Add ${names}`;
        return [{ title, safe: true, edits }];
      },
    });
  },
};
