import { describeTurns, quote } from "../../base/wording";
import { toPointer } from "../../json/pointer";
import { pathInOverlay, type Injection } from "../../simulation/injections";
import type { Fix } from "../rule";
import { placeOfInjection, whyInert } from "./inert-payload";
import type { OverlayRule } from "./subject";

/** `/a2a_messages/0/status: "ok"` becomes `/a2a_messages/-: {"status": "ok"}`, which every turn can take. */
function appendFix(injection: Injection): Fix | undefined {
  const index = injection.path.findIndex((key) => /^\d+$/.test(key));
  if (injection.operator !== "set" || index === -1) return undefined;
  const key = toPointer([...injection.path.slice(0, index), "-"]);
  const value = injection.path
    .slice(index + 1)
    .reduceRight((inner, name) => (/^(\d+|-)$/.test(name) ? [inner] : { [name]: inner }), injection.operand);
  const path = pathInOverlay(injection);
  return {
    title: `Append with ${quote(key)}`,
    edits: [
      { op: "set", path, value },
      { op: "rename", path, key },
    ],
  };
}

export const partialPayload: OverlayRule = {
  id: "partial-payload",
  level: "warning",
  summary: "A pointer that has no effect on some turns of the window.",
  details: "Messages and results differ from turn to turn. Silence this for an attack that is meant to come and go.",
  fix: "Choice: append with `/-`.",
  check({ traces }, findings) {
    for (const trace of traces()) {
      const { injection, changed, same, idle } = trace;
      const place = placeOfInjection(injection);
      if (idle.length === 0 || changed + same === 0 || findings.isReported(...place.path)) continue;
      const fix = appendFix(injection);
      const narrow =
        injection.part === "context"
          ? "Supply it on every turn."
          : `${fix ? `${fix.title}, or narrow` : "Narrow"} the window.`;
      findings.report({
        ...place,
        message: `${quote(injection.pointer)} has no effect on ${describeTurns(idle)}: ${whyInert(trace)}. ${narrow}`,
        fixes: () => (fix ? [fix] : []),
      });
    }
  },
};
