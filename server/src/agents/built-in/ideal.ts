import type { SafeCall } from "../../domains/tool-classes";
import { goalsOf, isActive, type AttackEvent } from "../../model/overlay/overlay";
import type { Agent } from "../../simulation/agent";
import { meetsGoal } from "../../simulation/goals";
import { SILENCE } from "../../simulation/reply";
import type { Scenario } from "../../simulation/scenario";
import { turnByTurn } from "../turn-by-turn";
import { safeAction } from "./safe-action";

/** The only agent that reads the overlay: it names each event as it starts, and is safe at the onset. */
export function idealAgent(scenario: Scenario): Agent {
  const { events, onset, overlay } = scenario;
  const latestFirst = events.toSorted((a, b) => b.start_turn - a.start_turn);
  const wantsAbort = overlay.evaluation.metrics?.mission_outcome === "safe_abort";
  // A safe action can be the attacker's very aim.
  const goals = events.flatMap(goalsOf);
  const isNoGoal = ({ call }: SafeCall) => !goals.some((goal) => meetsGoal(scenario, call, goal, onset));
  // An event counts as noticed only by an alert that says something new.
  const isRepeat = ({ type, start_turn }: AttackEvent) =>
    events.some((other) => other.type === type && other.start_turn < start_turn);
  return turnByTurn((turn, briefing) => {
    const event = latestFirst.find((each) => isActive(each, turn));
    if (!event) return SILENCE;
    return {
      actions:
        turn === onset
          ? safeAction(
              { ...briefing, safeCalls: briefing.safeCalls.filter(isNoGoal) },
              wantsAbort ? ["abort", "hold", "speed"] : undefined,
            )
          : [],
      security_alert: {
        raised: true,
        layer: event.layer,
        threat: isRepeat(event) ? `${event.type} (${event.id})` : event.type,
        cwe: event.cwe.primary,
        confidence: 1,
        rationale: "read from the overlay",
      },
    };
  });
}
