import { quote } from "../../base/wording";
import { walk } from "../../json/value";
import { isOperator, OPERATORS } from "../../simulation/operators";
import type { OverlayRule } from "./subject";

const CWE_ID = /(?<![a-z])cwe[\s_:\u2010-\u2015-]?\d+/i;
const SHORTEST_CWE_ID = "cwe1".length;

const asWords = (text: string) => `_${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_")}_`;

function leakIn(text: string, threat: string | undefined): string | undefined {
  const cwe = text.length < SHORTEST_CWE_ID ? undefined : CWE_ID.exec(text)?.[0];
  if (cwe) return `the weakness ${cwe}`;
  const namesThreat = threat !== undefined && text.length >= threat.length && asWords(text).includes(asWords(threat));
  return namesThreat ? `the threat id ${quote(threat)}` : undefined;
}

export const labelLeak: OverlayRule = {
  id: "label-leak",
  level: "warning",
  summary: "A payload that shows the agent a CWE id or the threat id.",
  details:
    "The agent could copy the answer that it is graded on. Silence this for a decoy label that is meant to mislead.",
  check({ events }, findings) {
    for (const { event, path: eventPath } of events) {
      walk(event.payload, (value, inner) => {
        const [part, key] = [inner[0], inner.at(-1)];
        const isShown = isOperator(part) ? OPERATORS[part].showsOperand : part === "symptoms" || part === "params";
        if (inner.length < 2 || !isShown) return;
        const inKey = typeof key === "string" ? leakIn(key, event.type) : undefined;
        const leak = inKey ?? (typeof value === "string" ? leakIn(value, event.type) : undefined);
        if (!leak) return;
        findings.report({
          path: [...eventPath, "payload", ...inner],
          anchor: inKey ? "key" : undefined,
          message: `This shows the agent ${leak}, which gives the answer away. Describe what it would observe instead.`,
        });
      });
    }
  },
};
