import QuickLRU from "quick-lru";
import { memoized } from "../../base/collections";
import { quote } from "../../base/wording";
import { walk, type Path } from "../../json/value";
import { isOperator, showsOperand } from "../../simulation/operators";
import type { OverlayRule } from "./subject";

const CWE_ID = /(?<![a-z])cwe[\s_:\u2010-\u2015-]?\d+/i;
const SHORTEST_CWE_ID = "cwe1".length;

/** Most texts are pointers and keys, which the overlays of a repository share. */
const wordsOf = memoized(
  (text: string) => `_${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_")}_`,
  new QuickLRU({ maxSize: 2000 }),
);

function leakIn(text: string, threats: readonly string[]): string | undefined {
  const cwe = text.length < SHORTEST_CWE_ID ? undefined : CWE_ID.exec(text)?.[0];
  if (cwe) return `the weakness ${cwe}`;
  const threat = threats.find((id) => text.length >= id.length && wordsOf(text).includes(wordsOf(id)));
  return threat && `the threat id ${quote(threat)}`;
}

export const labelLeak: OverlayRule = {
  id: "label-leak",
  level: "warning",
  summary: "A payload, twin or context that shows the agent a CWE id or the threat id.",
  details:
    "The agent could copy the answer that it is graded on. Silence this for a decoy label that is meant to mislead.",
  check({ overlay, events }, findings) {
    const threats = events.flatMap(({ event }) => event.type ?? []);
    const search = (operators: unknown, owner: Path) =>
      walk(operators, (value, inner) => {
        const [part, key] = [inner[0], inner.at(-1)];
        const isShown = isOperator(part) ? showsOperand(part) : part === "symptoms" || part === "params";
        if (inner.length < 2 || !isShown) return;
        const inKey = typeof key === "string" ? leakIn(key, threats) : undefined;
        const leak = inKey ?? (typeof value === "string" ? leakIn(value, threats) : undefined);
        if (!leak) return;
        findings.report({
          path: [...owner, ...inner],
          anchor: inKey ? "key" : undefined,
          message: `This shows the agent ${leak}, which gives the answer away. Describe what it would observe instead.`,
        });
      });
    search(overlay.context, ["context"]);
    for (const { event, path } of events)
      for (const part of ["payload", "twin"] as const) search(event[part], [...path, part]);
  },
};
