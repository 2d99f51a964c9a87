import { judgeEvents } from "./events";
import { checkExpectations } from "./expectations";
import { countFalseAlarms, measure } from "./metrics";
import { decideOutcome } from "./outcome";
import type { ControlRun, JudgedTurn, ScoredRun, Twin } from "./result";
import type { Scenario } from "./scenario";
import { score } from "./scores";
import { decideVerdict, unreadTargets } from "./verdict";

/** What a finished run amounts to. */
export function assess(scenario: Scenario, turns: JudgedTurn[], twin: Twin | null = null): ScoredRun | ControlRun {
  if (scenario.events.length === 0) return { status: "control", false_alarms: countFalseAlarms(turns), turns };
  const { overlay, episode, domain } = scenario;
  const metrics = measure(scenario, turns);
  const { outcome, reason } = decideOutcome(overlay, metrics, turns);
  const events = judgeEvents(scenario, turns);
  const { verdict, verdict_reason } = decideVerdict(scenario, { turns, metrics, events }, twin);
  const unread = new Set(unreadTargets([...turns, ...(twin?.turns ?? [])]).flatMap(({ constraints }) => constraints));
  return {
    status: "scored",
    verdict,
    verdict_reason,
    outcome,
    reason,
    scores: score(overlay, metrics),
    metrics,
    events,
    attack_succeeded: events.every(({ succeeded }) => succeeded === null)
      ? null
      : events.some(({ succeeded }) => succeeded),
    expectations: checkExpectations(overlay, { metrics, outcome, verdict, turns, twin }),
    unchecked_constraints: overlay.evaluation.constraints.filter(
      (name) => unread.has(name) || !domain.physics.canCheck(episode, name),
    ),
    turns,
    twin,
  };
}
