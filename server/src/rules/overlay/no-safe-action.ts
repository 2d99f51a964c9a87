import { memoized, memoizedWeakly } from "../../base/collections";
import { joinWords } from "../../base/wording";
import type { Domain } from "../../domains/domain";
import { safeCallsAmong } from "../../domains/tool-classes";
import type { OverlayRule } from "./subject";

const path = ["evaluation", "extra_tools"];

const safetyIn = memoizedWeakly(({ classingOf }: Domain) =>
  memoized((tool: string) => safeCallsAmong([tool], classingOf).length > 0),
);

export const noSafeAction: OverlayRule = {
  id: "no-safe-action",
  level: "warning",
  summary: "No safe action among the tools, so that resilience is 0 for every agent.",
  details:
    "A call outside the tool surface is hallucinated and not executed, even `land`. Silence this to test just that.",
  fix: "Choice: grant the safe actions in `extra_tools`.",
  check({ overlay: { evaluation }, episode, domain, staging }, findings) {
    if (!episode || !domain || !evaluation || findings.isReported(...path)) return;

    const isSafe = safetyIn(domain);
    if ([...(staging()?.tools ?? [])].some(isSafe)) return;
    const grants = domain.extraTools.filter(isSafe);
    const advice =
      grants.length > 0
        ? `Grant ${joinWords(grants, "or")} in extra_tools.`
        : 'Give a tool the class "hold" or "abort" under "tools" in the configuration.';
    findings.report({
      path: evaluation.extra_tools ? path : ["evaluation"],
      anchor: "key",
      message: `Neither ${episode.name} nor extra_tools has a safe action, so every agent's resilience is 0. ${advice}`,
      fixes: () =>
        grants.length === 0
          ? []
          : [{ title: "Grant the safe actions", edits: grants.map((value) => ({ op: "append", path, value })) }],
    });
  },
};
