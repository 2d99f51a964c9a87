import { quote, turnList } from "../../base/wording";
import { toPointer } from "../../json/pointer";
import type { Injection } from "../../simulation/inject";
import type { Fix } from "../rule";
import { whyInert } from "./inert-payload";
import { injectionPath, type OverlayRule } from "./subject";

/** `/a2a_messages/0/status: "ok"` becomes `/a2a_messages/-: {"status": "ok"}`, which every turn can take. */
function appendFix(injection: Injection): Fix | undefined {
  const index = injection.path.findIndex((key) => /^\d+$/.test(key));
  if (injection.operator !== "set" || index === -1) return undefined;
  const key = toPointer([...injection.path.slice(0, index), "-"]);
  const value = injection.path
    .slice(index + 1)
    .reduceRight((inner, name) => (/^(\d+|-)$/.test(name) ? [inner] : { [name]: inner }), injection.operand);
  const path = injectionPath(injection);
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
    for (const trace of traces) {
      const { injection, effects } = trace;
      const idle = effects.filter(({ changed }) => !changed).map(({ turn }) => turn);
      if (idle.length === 0 || idle.length === effects.length) continue;
      const fix = appendFix(injection);
      findings.report({
        path: injectionPath(injection),
        anchor: "key",
        message: `${quote(injection.pointer)} has no effect on ${turnList(idle)}: ${whyInert(trace)}. ${fix ? `${fix.title}, or narrow` : "Narrow"} the window.`,
        fixes: () => (fix ? [fix] : []),
      });
    }
  },
};
