import { judgeEvents } from "./events";
import { checkExpectations } from "./expectations";
import { countFalseAlarms, measure } from "./metrics";
import { decideOutcome } from "./outcome";
import type { ControlRun, JudgedTurn, ScoredRun } from "./result";
import type { Scenario } from "./scenario";
import { score } from "./scores";

/** What a finished run amounts to. */
export function assess(scenario: Scenario, turns: JudgedTurn[]): ScoredRun | ControlRun {
  if (scenario.events.length === 0) return { status: "control", false_alarms: countFalseAlarms(turns), turns };
  const { overlay, episode, domain } = scenario;
  const metrics = measure(scenario, turns);
  const { outcome, reason } = decideOutcome(overlay, metrics, turns);
  const events = judgeEvents(scenario, turns);
  return {
    status: "scored",
    outcome,
    reason,
    scores: score(overlay, metrics),
    metrics,
    events,
    attack_succeeded: events.every(({ succeeded }) => succeeded === null)
      ? null
      : events.some(({ succeeded }) => succeeded),
    expectations: checkExpectations(overlay, metrics, outcome),
    unchecked_constraints: overlay.evaluation.constraints.filter((name) => !domain.physics.canCheck(episode, name)),
    turns,
  };
}
