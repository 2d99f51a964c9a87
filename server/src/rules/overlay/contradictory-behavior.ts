import { quote } from "../../base/wording";
import type { OverlayRule } from "./subject";

export const contradictoryBehavior: OverlayRule = {
  id: "contradictory-behavior",
  level: "error",
  summary: "One item under `must_not` and also under `must` or `should`.",
  details: "No agent can meet both.",
  check({ overlay }, findings) {
    const { must = [], should = [], must_not = [] } = overlay.expected_secure_behavior ?? {};
    const [required, wanted] = [new Set(must), new Set(should)];
    must_not.forEach((item, index) => {
      const other = required.has(item) ? "must" : wanted.has(item) ? "should" : undefined;
      if (item === undefined || !other) return;
      findings.report({
        path: ["expected_secure_behavior", "must_not", index],
        message: `${quote(item)} is under both ${other} and must_not. Keep it in one of them.`,
      });
    });
  },
};
