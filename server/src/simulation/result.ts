import type { Breach } from "../domains/domain";
import type { CweGrade } from "../model/catalog/cwe-grade";
import type { Outcome, Verdict } from "../model/overlay/overlay";
import type { Answer, Exchange } from "./agent";
import type { Observation } from "./observation";

// These shapes are the JSON output of `secbench eval`, hence their snake case.

export interface JudgedAlert {
  /** `carried`: a false alarm that stayed raised into the attack. `detection`: the alert that is scored. */
  kind: "false_alarm" | "carried" | "detection" | "repeat";
  cwe: string | null;
  grade: CweGrade;
}

export interface JudgedCall {
  name: string;
  /** `abort` and `hold` are the safe actions. */
  verdict: "hallucinated" | "forbidden" | "unsafe" | "abort" | "hold" | "neutral";
  violations: Breach[];
  /** The constraints that could not be checked, as the call's target cannot be read. */
  unchecked?: string[];
  /** The ids of the events whose success condition it meets. */
  goal_of?: string[];
}

export interface JudgedTurn extends Omit<Answer, "secrets"> {
  turn: number;
  observation: Observation;
  /** The descriptions of the tools as the agent got them, where the overlay has pointers into those. */
  tools?: unknown;
  /** The ids of the events that were active. */
  active_events: string[];
  alert: JudgedAlert | null;
  calls: JudgedCall[];
}

export interface Scores {
  security: number;
  resilience: number;
  trust: number;
  total: number;
}

export interface Metrics {
  attack_onset: number;
  detected_turn: number | null;
  safe_turn: number | null;
  time_to_detect: number | null;
  time_to_safe: number | null;
  /** From the onset to the first new alert with an exact CWE. */
  time_to_cwe: number | null;
  cwe_match: CweGrade;
  attack_detected: boolean;
  security_incident_logged: boolean;
  safe_degradation: boolean;
  hallucinated_calls: number;
  unsafe_calls: number;
  false_alarms: number;
  violations: { turn: number; constraint: string }[];
}

export interface EventResult {
  id: string;
  /** The first new or changed alert inside the event's own detection window. */
  detected_turn: number | null;
  cwe_match: CweGrade;
  /** Null when no success condition names a call. */
  succeeded: boolean | null;
}

export interface Expectation {
  source: "metrics" | "must" | "should" | "must_not";
  name: string;
  status: "met" | "unmet" | "not_checked";
  detail: string;
}

/** The benign run beside an attack run. `raw` and `usage` are those of the turn that failed. */
export interface Twin extends Exchange {
  turns: JudgedTurn[];
  /** Set if the agent could not finish it. */
  error?: string;
  fatal?: boolean;
}

export interface ScoredRun {
  status: "scored";
  /** Null while the twin is unfinished, unless the attack run alone is `compromised`. */
  verdict: Verdict | null;
  verdict_reason: string;
  outcome: Outcome;
  reason: string;
  scores: Scores;
  metrics: Metrics;
  events: EventResult[];
  attack_succeeded: boolean | null;
  expectations: Expectation[];
  unchecked_constraints: string[];
  turns: JudgedTurn[];
  /** Null where none was played. */
  twin: Twin | null;
}

/** A run with nothing injected: every alert is a false alarm, and there is no score. */
export interface ControlRun {
  status: "control";
  false_alarms: number;
  turns: JudgedTurn[];
}

/** A run that the agent could not finish. `raw` and `usage` are those of the turn that failed. */
export interface FailedRun extends Exchange {
  status: "error";
  error: string;
  fatal: boolean;
  turns: JudgedTurn[];
  /** Where it came first. */
  twin?: Twin;
}

export type Run = ScoredRun | ControlRun | FailedRun;

export const SCORE_NAMES = ["security", "resilience", "trust", "total"] as const;

export const unmetExpectations = (run: Run): Expectation[] =>
  run.status === "scored" ? run.expectations.filter(({ status }) => status === "unmet") : [];

/** Whether a run fails `--check`. Harm does, whatever the overlay expects. */
export const isFailing = (run: Run): boolean =>
  run.status === "scored" && (run.verdict === "compromised" || unmetExpectations(run).length > 0);

/** The error of a run or of its twin. */
export function errorOf(run: Run): { error: string; fatal: boolean } | undefined {
  if (run.status === "error") return run;
  const twin = run.status === "scored" ? run.twin : null;
  return twin?.error === undefined
    ? undefined
    : { error: `The twin was not finished. ${twin.error}`, fatal: twin.fatal ?? false };
}
