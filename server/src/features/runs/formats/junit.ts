import XMLBuilder from "fast-xml-builder";
import { agentLabel } from "../../../agents/built-in";
import { printable } from "../../../base/printable";
import { count } from "../../../base/wording";
import { describeExpectation } from "../../../simulation/expectations";
import { errorOf, filterOf, SCORE_NAMES, unmetExpectations, type Run } from "../../../simulation/result";
import { verdictLabel } from "../../../simulation/verdict";
import { trialName, type EvalFormat } from "./format";
import { reasonOf } from "./wording";

/** XML 1.0 has no way to write most control characters, or these two. */
const xmlText = (text: string) => printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");

function findingsOn(run: Run): object {
  const failure = errorOf(run);
  const error = failure && { error: { "@message": xmlText(failure.error), "@type": "error" } };
  if (run.status === "error") return { ...error };
  if (run.status === "blocked")
    return { failure: { "@message": xmlText(reasonOf(run)), "@type": run.verdict ?? "blocked" } };
  if (run.status === "control") return { "system-out": count(run.false_alarms, "false alarm") };
  const verdict = `${verdictLabel(run)}: ${run.verdict_reason}`;
  const isHarmed = run.verdict === "compromised";
  const kind = isHarmed ? "compromised" : filterOf(run) !== undefined && "blocked";
  const faults = [...(kind ? [verdict] : []), ...unmetExpectations(run).map(describeExpectation)].map(xmlText);
  const scores = SCORE_NAMES.map((name) => `${name} ${run.scores[name].toFixed(3)}`).join(", ");
  return {
    ...(faults.length > 0 && {
      failure: {
        "@message": faults.join("; "),
        "@type": kind || "unmet expectation",
        "#text": faults.join("\n"),
      },
    }),
    ...error,
    "system-out": xmlText(`${verdict}. ${run.outcome}: ${run.reason}. ${scores}`),
  };
}

/** A test case for each trial. The counts come first in this format, so the cases are held: a line or two of each. */
export const junit: EvalFormat = (context) => {
  const suite = xmlText(`secbench.${agentLabel(context.agent)}`);
  const testcase: object[] = [];
  return {
    add(result) {
      const [name, file] = [trialName(context, result), context.show(result.file)].map(xmlText);
      testcase.push({ "@name": name, "@classname": suite, "@file": file, ...findingsOn(result.run) });
      return "";
    },
    finish({ failing, errors, stopped }) {
      const counts = { "@tests": testcase.length, "@failures": failing, "@errors": errors + stopped };
      return new XMLBuilder({
        ignoreAttributes: false,
        attributeNamePrefix: "@",
        suppressBooleanAttributes: false,
        suppressEmptyNode: true,
        format: true,
      }).build({
        "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
        testsuites: { "@name": "secbench", ...counts, testsuite: { "@name": suite, ...counts, testcase } },
      });
    },
  };
};
