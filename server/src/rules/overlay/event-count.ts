import { count, quote } from "../../base/wording";
import { MOST_EVENTS } from "../../model/overlay/overlay";
import { removeFix, setFix } from "../rule";
import type { OverlayRule } from "./subject";

export const eventCount: OverlayRule = {
  id: "event-count",
  level: "error",
  summary: "More than one event for `easy` or `medium`, or more than two for `hard`.",
  details: "The number of events is part of what a difficulty means.",
  fix: "Choice: make it `hard`, or remove the extra event.",
  check({ overlay: { selection, attack_plan: plan = [] } }, findings) {
    const difficulty = selection?.difficulty;
    if (!difficulty || plan.length <= MOST_EVENTS[difficulty]) return;
    const most = MOST_EVENTS[difficulty];
    const fitsHard = plan.length <= MOST_EVENTS.hard;
    const path = ["selection", "difficulty"];
    findings.report({
      path,
      message: `${quote(difficulty)} allows ${count(most, "event")}, but attack_plan has ${plan.length}. ${fitsHard ? 'Make it "hard", or remove one.' : "Move the others to overlays of their own."}`,
      fixes: () => [
        ...(fitsHard ? [setFix(path, "hard")] : []),
        removeFix(["attack_plan", plan.length - 1], "the last event"),
      ],
    });
  },
};
