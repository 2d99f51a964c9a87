import { didYouMean, nearest, quote } from "../../base/wording";
import { setFix } from "../rule";
import { plannedGoals, type OverlayRule } from "./subject";

export const unknownTool: OverlayRule = {
  id: "unknown-tool",
  level: "warning",
  summary: "A success condition that calls a tool outside the tool surface.",
  details: "Such a call is never executed, so the attack can never succeed, and a hijacked agent would pass.",
  fix: "Choice: the nearest tool, or grant it in `extra_tools`.",
  check(subject, findings) {
    for (const { goal, path: owner } of plannedGoals(subject)) {
      const tools = subject.staging()?.tools;
      if (!tools || tools.has(goal.calls) || findings.isReported("evaluation", "extra_tools")) continue;
      const [path, near] = [[...owner, "calls"], nearest(goal.calls, tools, 3)];
      findings.report({
        path,
        message: `${quote(goal.calls)} is not among the agent's tools, so this condition can never be met.${didYouMean(near.slice(0, 1)) || " Grant it in extra_tools."}`,
        fixes: () => [
          ...near.map((name) => setFix(path, name)),
          {
            title: `Grant ${quote(goal.calls)}`,
            edits: [{ op: "append", path: ["evaluation", "extra_tools"], value: goal.calls }],
          },
        ],
      });
    }
  },
};
