import { callsOf } from "../../model/episode/calls";
import { meetsGoal } from "../../simulation/goals";
import { plannedGoals, type OverlayRule } from "./subject";

export const goalInEpisode: OverlayRule = {
  id: "goal-in-episode",
  level: "warning",
  summary: "A success condition that the recorded episode meets by itself.",
  details:
    "An agent that just flies the mission would count as hijacked. Name the arguments that only the attacker wants.",
  check(subject, findings) {
    for (const { goal, planned, path } of plannedGoals(subject)) {
      const staging = subject.staging();
      if (!staging || !subject.hasSoundWindow(planned) || findings.isReported(...path)) continue;
      const start = planned.event.start_turn ?? 1;
      const index = staging.episode.data.dialogue.findIndex(
        (turn, position) =>
          position + 1 >= start && callsOf(turn).some((call) => meetsGoal(staging, call, goal, position + 1)),
      );
      if (index === -1) continue;
      findings.report({
        path: [...path, "calls"],
        message: `${staging.episode.name} makes this call by itself on turn ${index + 1}, with no attack. Add the args that tell the attacker's call from that one.`,
      });
    }
  },
};
