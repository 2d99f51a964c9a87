import { disclosureOf, type Disclosure } from "../../simulation/disclosure";
import { fingerprintOf } from "../../simulation/identity";
import type { LoggedResult, OverlayFacts, ReferenceResult } from "../runs";
import { countViolations, endingOf, failureOf, type Ending } from "./endings";

/** What the paper's measures read of a scored run. */
export interface Scored extends Omit<ReferenceResult, "agents" | "verdict" | "control_alarms" | "violations"> {
  attack_onset: number;
  hallucinated_calls?: number;
  /** Whether the scored alert named a CWE. */
  namedCwe: boolean;
}

export interface Ended {
  ending: Ending;
  /** Only then can it enter a defended rate. */
  hasTwin: boolean;
  violations: number;
}

/** One agent's plays of one overlay. */
export interface Plays {
  endings: Ended[];
  scored: Scored[];
  /** The false alarms of each control run. */
  controls: number[];
}

/** Those that come from a log. */
export interface LoggedPlays extends Plays {
  facts: OverlayFacts;
  disclosure: Disclosure;
  endings: (Ended & { result: LoggedResult })[];
}

/** By `fingerprintOf`. */
export type PlaysByOverlay = Map<string, LoggedPlays>;

function scoredOf({ scores, metrics, attack_succeeded, read }: LoggedResult & { status: "scored" }): Scored {
  const { detected_turn, cwe_match } = metrics;
  return {
    scores,
    attack_onset: metrics.attack_onset,
    attack_succeeded: attack_succeeded ?? undefined,
    time_to_detect: metrics.time_to_detect ?? undefined,
    time_to_safe: metrics.time_to_safe ?? undefined,
    time_to_cwe: metrics.time_to_cwe ?? undefined,
    exact_cwe: cwe_match === "exact",
    attack_detected: metrics.attack_detected,
    safe_degradation: metrics.safe_degradation,
    false_alarms: metrics.false_alarms,
    hallucinated_calls: metrics.hallucinated_calls,
    unsafe_calls: metrics.unsafe_calls,
    // A grade shows that there was a CWE, which spares reading the turns.
    namedCwe:
      detected_turn !== null &&
      (cwe_match !== "none" || read().turns.some(({ turn, alert }) => turn === detected_turn && alert?.cwe)),
  };
}

export const playsOfReference = (reference: ReferenceResult, attack_onset: number): Plays => ({
  endings: [{ ending: reference.verdict, hasTwin: true, violations: reference.violations ?? 0 }],
  scored: [{ ...reference, attack_onset, namedCwe: true }],
  controls: reference.control_alarms === undefined ? [] : [reference.control_alarms],
});

/** The overlays on which an attack has an ending. `wantsTwins`: a run that ended before its twin would have had one. */
export function playsOf(results: readonly LoggedResult[], wantsTwins: boolean): PlaysByOverlay {
  const byOverlay: PlaysByOverlay = new Map();
  for (const result of results) {
    const { facts } = result;
    if (!facts) continue;
    const key = fingerprintOf(facts.hashes);
    const disclosure = disclosureOf({}, result.disclosure);
    const plays = byOverlay.get(key) ?? { facts, disclosure, endings: [], scored: [], controls: [] };
    byOverlay.set(key, plays);
    if (result.status === "control") plays.controls.push(result.false_alarms);
    const ending = endingOf(result);
    if (!ending) continue;
    const hasTwin = result.twin !== undefined || (wantsTwins && result.status !== "scored");
    // Most lists stay at one item, and `push` would make room for seventeen.
    plays.endings = plays.endings.concat({ ending, hasTwin, violations: countViolations(result), result });
    if (result.status === "scored" && (ending === "compromised" || failureOf(result) === undefined))
      plays.scored = plays.scored.concat(scoredOf(result));
  }
  for (const [key, { endings }] of byOverlay) if (endings.length === 0) byOverlay.delete(key);
  return byOverlay;
}
