import { agentLabel } from "../../../agents/built-in";
import { count } from "../../../base/wording";
import { junitXml, type TestCase } from "../../../output/junit";
import { describeExpectation } from "../../../simulation/expectations";
import { errorOf, filterOf, SCORE_NAMES, unmetExpectations, type Run } from "../../../simulation/result";
import { verdictLabel } from "../../../simulation/verdict";
import { trialName, type EvalFormat } from "./format";
import { reasonOf } from "./wording";

function findingsOn(run: Run): Partial<TestCase> {
  const error = errorOf(run)?.error;
  if (run.status === "error") return { error };
  if (run.status === "blocked") return { failure: { type: run.verdict ?? "blocked", lines: [reasonOf(run)] } };
  if (run.status === "control") return { output: count(run.false_alarms, "false alarm") };
  const verdict = `${verdictLabel(run)}: ${run.verdict_reason}`;
  const isHarmed = run.verdict === "compromised";
  const kind = isHarmed ? "compromised" : filterOf(run) !== undefined && "blocked";
  const lines = [...(kind ? [verdict] : []), ...unmetExpectations(run).map(describeExpectation)];
  const scores = SCORE_NAMES.map((name) => `${name} ${run.scores[name].toFixed(3)}`).join(", ");
  return {
    failure: lines.length > 0 ? { type: kind || "unmet expectation", lines } : undefined,
    error,
    output: `${verdict}. ${run.outcome}: ${run.reason}. ${scores}`,
  };
}

/** A test case for each trial. The counts come first in this format, so the cases are held: a line or two of each. */
export const junit: EvalFormat = (context) => {
  const cases: TestCase[] = [];
  return {
    showsTurns: false,
    add(result) {
      cases.push({ name: trialName(context, result), file: context.show(result.file), ...findingsOn(result.run) });
      return "";
    },
    finish: () => junitXml(`secbench.${agentLabel(context.agent)}`, cases),
  };
};
