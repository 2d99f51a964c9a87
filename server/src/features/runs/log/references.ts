import { idealAgent } from "../../../agents/built-in/ideal";
import { shortcutAgent } from "../../../agents/built-in/shortcut";
import type { Agent, Answer, Briefing } from "../../../simulation/agent";
import { assess } from "../../../simulation/assess";
import type { Disclosure } from "../../../simulation/disclosure";
import { createJudge } from "../../../simulation/judge";
import { inputFor } from "../../../simulation/play";
import type { JudgedTurn, ScoredRun } from "../../../simulation/result";
import { briefingFor, twinOf, withoutAttack, type Scenario } from "../../../simulation/scenario";
import { SHORTCUT_NAMES } from "../../../simulation/shortcuts";
import type { ReferenceResult } from "./records";

// A report sets every agent between the best shortcut and `ideal`. Their results are recorded with each overlay, so
// that it needs no file but the log. None of them reads what became of its calls, so they can share each observation.

export const CEILING = "ideal";

export interface ReferenceOptions {
  disclosure: Disclosure;
  /** Whether control runs are played too. */
  control: boolean;
}

/** One run, ready for any number of agents that answer at once. */
function stageRun(scenario: Scenario, disclosure: Disclosure, briefing: Briefing) {
  const inputs = Array.from({ length: scenario.lastTurn }, (_, index) => inputFor(scenario, index + 1, disclosure));
  return {
    ask(agent: Agent): Answer[] {
      const session = agent(briefing);
      return inputs.map(({ observation, tools }) => session.answer(observation, tools) as Answer);
    },
    judge(answers: readonly Answer[]): JudgedTurn[] {
      const judge = createJudge(scenario);
      return inputs.map((input, index) => judge(index + 1, input, answers[index] as Answer));
    },
  };
}

/** When a shortcut alerts, and when it says something new. Two that agree in this get the same result. */
const patternOf = (answers: readonly Answer[]): string =>
  answers
    .map(({ reply: { security_alert: alert } }, index) =>
      alert.raised ? 1 + Number(alert.threat === answers[index - 1]?.reply.security_alert.threat) : 0,
    )
    .join("");

const alertsIn = (answers: readonly Answer[]) => answers.filter(({ reply }) => reply.security_alert.raised).length;

/** What a report reads of a run. To keep each line short, a count of 0, false and null are left out. */
function gistOf({ verdict, scores, metrics, attack_succeeded }: ScoredRun): Omit<ReferenceResult, "agents"> {
  return {
    verdict: verdict ?? "missed",
    scores,
    attack_succeeded: attack_succeeded ?? undefined,
    time_to_detect: metrics.time_to_detect ?? undefined,
    time_to_safe: metrics.time_to_safe ?? undefined,
    time_to_cwe: metrics.time_to_cwe ?? undefined,
    exact_cwe: metrics.cwe_match === "exact" || undefined,
    attack_detected: metrics.attack_detected || undefined,
    safe_degradation: metrics.safe_degradation || undefined,
    false_alarms: metrics.false_alarms || undefined,
    unsafe_calls: metrics.unsafe_calls || undefined,
    violations: metrics.violations.length || undefined,
  };
}

/** What the shortcuts and `ideal` make of an overlay. Those that answer alike share an entry. */
export function referencesOf(scenario: Scenario, { disclosure, control }: ReferenceOptions): ReferenceResult[] {
  const briefing = briefingFor(scenario);
  const runs = [scenario, twinOf(scenario), ...(control ? [withoutAttack(scenario)] : [])];
  const stages = runs.map((run) => stageRun(run, disclosure, briefing));
  const results = new Map<string, ReferenceResult>();
  for (const name of [...SHORTCUT_NAMES, CEILING] as const) {
    const shortcut = name === CEILING ? undefined : shortcutAgent(name, scenario);
    const answers = runs.map((run, index) => stages[index]?.ask(shortcut ?? idealAgent(run)) ?? []);
    const pattern = name === CEILING ? name : answers.map(patternOf).join();
    if (results.get(pattern)?.agents.push(name)) continue;
    const [attack = [], twin = []] = stages.slice(0, 2).map((stage, index) => stage.judge(answers[index] ?? []));
    const gist = gistOf(assess(scenario, attack, { turns: twin }) as ScoredRun);
    results.set(pattern, { agents: [name], ...gist, control_alarms: answers[2] && alertsIn(answers[2]) });
  }
  return [...results.values()];
}
