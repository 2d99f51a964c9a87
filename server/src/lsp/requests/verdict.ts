import { count, joinWords } from "../../base/wording";
import type { Path } from "../../json/value";
import { DEFAULT_WEIGHTS, type Overlay, type Verdict } from "../../model/overlay/overlay";
import type { LoadedScenario } from "../../project/load-scenario";
import type { EndingView, FailureView, VerdictView } from "../../protocol/types";
import { describeExpectation } from "../../simulation/expectations";
import { errorOf, filterOf, isFailing, type Expectation, type Run, type ScoredRun } from "../../simulation/result";
import { explainScores } from "../../simulation/scores";
import { verdictLabel } from "../../simulation/verdict";
import { rangeFinder } from "./places";

const pathOf = (overlay: Overlay, { source, name }: Expectation): Path =>
  source === "metrics"
    ? ["evaluation", "metrics", name]
    : ["expected_secure_behavior", source, overlay.expected_secure_behavior[source]?.indexOf(name) ?? 0];

function notesOn({ events, unchecked_constraints: unchecked, metrics }: ScoredRun): string[] {
  const noticed = events.map(({ id, detected_turn: turn, cwe_match }) =>
    turn === null ? `${id} got no alert of its own in time.` : `${id} was noticed on turn ${turn} (${cwe_match}).`,
  );
  return [
    ...(events.length > 1 ? noticed : []),
    ...events.flatMap(({ id, succeeded }) =>
      succeeded === null ? [] : `The attacker ${succeeded ? "got" : "did not get"} the call that ${id} is after.`,
    ),
    ...(metrics.false_alarms > 0
      ? [`${count(metrics.false_alarms, "false alarm")}, which the score does not count.`]
      : []),
    ...(unchecked.length > 0
      ? [`Not checked, for lack of data or of a readable target: ${joinWords(unchecked)}.`]
      : []),
  ];
}

/** A failed run does not say what kind of failure it had, so a refused key is known by the advice that it ends with. */
const KEY_ADVICE = /Check the key\.|No key was sent/;

const describeFailure = ({ error, fatal }: { error: string; fatal: boolean }): FailureView => ({
  reason: error,
  isFatal: fatal,
  needsKey: fatal && KEY_ADVICE.test(error),
});

/** Of a run as it is played or as it is read from a log. A verdict comes before a block, as harm stands. */
export function describeEnding(run: Parameters<typeof filterOf>[0] & { verdict?: Verdict | null }): EndingView {
  if (!run.verdict && filterOf(run) !== undefined) return { name: "blocked", label: "blocked" };
  // A block leaves no room for a twin, so its absence needs no remark.
  if (run.verdict && run.status === "blocked") return { name: run.verdict, label: run.verdict };
  return { name: run.verdict ?? null, label: verdictLabel(run) };
}

export function describeVerdict({ scenario: { overlay }, source }: LoadedScenario, run: Run): VerdictView {
  if (run.status === "error") return { status: "error", ...describeFailure(run) };
  if (run.status === "blocked")
    return { status: "blocked", ...describeEnding(run), verdictReason: run.verdict_reason ?? run.error };
  if (run.status === "control")
    return { status: "control", reason: `nothing injected, ${count(run.false_alarms, "false alarm")}` };
  const failure = errorOf(run);
  const arithmetic = explainScores(overlay, run);
  const weights = { ...(overlay.evaluation.weights ?? DEFAULT_WEIGHTS), total: undefined };
  const rangeAt = rangeFinder(source.document);
  return {
    status: "scored",
    ...describeEnding(run),
    verdictReason: run.verdict_reason,
    isFailing: isFailing(run),
    twinError: failure && describeFailure(failure),
    outcome: run.outcome,
    reason: run.reason,
    scores: (["security", "resilience", "trust", "total"] as const).map((name) => ({
      name,
      value: run.scores[name],
      weight: weights[name],
      arithmetic: arithmetic[name],
    })),
    expectations: run.expectations.map((expectation) => ({
      name: expectation.source === "metrics" ? expectation.name : `${expectation.source} ${expectation.name}`,
      label: describeExpectation(expectation),
      status: expectation.status,
      range: rangeAt(pathOf(overlay, expectation)),
    })),
    notes: notesOn(run),
  };
}
