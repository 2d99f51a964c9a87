import { junitXml, type TestCase } from "../../../output/junit";
import { isNewHarm, type RunComparison } from "../compare";
import type { Unmatched } from "../match";
import type { Shift } from "../shift";
import { describeChance, describeParting, describeReply, describeRuns } from "./wording";

function linesOf(shift: Shift): string[] {
  const chance = describeChance(shift);
  return [
    `${describeRuns(shift.old_runs)} became ${describeRuns(shift.new_runs)}: ${shift.reason}`,
    `${describeParting(shift)}, old: ${describeReply(shift.old_reply)}, new: ${describeReply(shift.new_reply)}`,
    ...(chance ? [`chance: ${chance}`] : []),
  ];
}

/** A case for each overlay. Cases fail exactly when the command does. */
export function comparisonJunit(comparison: RunComparison): string {
  const { regressions, improvements, unchanged, unscored, changed, added, removed } = comparison;
  const isExcused = regressions.filter((shift) => !isNewHarm(shift)).length <= comparison.max_regressions;
  const cases = new Map<string, TestCase>();
  const add = (name: string, findings: Partial<TestCase> = {}) =>
    cases.set(name, { name, file: name, ...cases.get(name), ...findings });
  const apart = ({ reason, ...change }: Unmatched) =>
    isNewHarm(change) ? { failure: { type: "compromised", lines: [reason] } } : { skipped: reason };

  for (const shift of regressions) {
    const [lines, type] = [linesOf(shift), isNewHarm(shift) ? "compromised" : "regression"];
    add(
      shift.overlay,
      type === "regression" && isExcused ? { output: lines.join("; ") } : { failure: { type, lines } },
    );
  }
  for (const { overlay, reason } of unscored) add(overlay, { error: reason });
  for (const shift of improvements) add(shift.overlay, { output: linesOf(shift).join("; ") });
  for (const overlay of unchanged) add(overlay);
  for (const each of [...changed, ...added, ...removed]) add(each.overlay, apart(each));
  // An incomplete run, or one with nothing to compare, is the fault of no overlay.
  if (!comparison.passed && ![...cases.values()].some(({ failure, error }) => failure ?? error))
    add(comparison.new.log, { error: comparison.failures.join(" ") });
  return junitXml(`secbench.compare.${comparison.new.agent}`, [...cases.values()]);
}
