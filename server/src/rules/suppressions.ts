import { didYouMean, nearest, quote } from "../base/wording";
import { SUPPRESSIONS_KEY, type OverlayDraft } from "../model/overlay/overlay";
import { internalError, removeFix, setFix, unreadable, type Finding, type Fix, type RuleInfo } from "./rule";

export const unusedSuppression: RuleInfo = {
  id: "unused-suppression",
  level: "warning",
  summary: "An entry of `x-secbench-ignore` that silences nothing.",
  details: "It would hide a later, real finding.",
  fix: "Choice: remove it.",
};

/** A file with one of these findings was not fully read, so nothing may let it pass. */
export const isAlwaysOn = (rule: string): boolean =>
  rule === unreadable.id || rule === internalError.id || rule === "setup";

/** Nor can a file pass that could never be run, because its text or its structure is broken. */
export const canSuppress = (rule: string): boolean =>
  !isAlwaysOn(rule) && rule !== "syntax" && rule !== "schema" && rule !== unusedSuppression.id;

export const suppressionFix = (rule: string, reason: string): Fix => ({
  title: `Ignore ${rule} for this file`,
  edits: [{ op: "append", path: [SUPPRESSIONS_KEY], value: { rule, reason } }],
});

/** Takes out what the file silences, and reports the suppressions that silence nothing. */
export function applySuppressions(findings: Finding[], overlay: OverlayDraft, ruleIds: readonly string[]): Finding[] {
  const suppressions = overlay[SUPPRESSIONS_KEY];
  if (!suppressions) return findings;
  const found = new Set(findings.map(({ rule }) => rule));
  const silenced = new Set<string>();
  const unused: Finding[] = [];

  suppressions.forEach(({ rule, reason } = {}, index) => {
    if (rule === undefined || reason === undefined) return;
    if (found.has(rule) && canSuppress(rule) && !silenced.has(rule)) {
      silenced.add(rule);
      return;
    }
    const path = [SUPPRESSIONS_KEY, index, "rule"];
    const near = ruleIds.includes(rule) ? [] : nearest(rule, ruleIds);
    const trouble = !ruleIds.includes(rule)
      ? "is not a rule"
      : canSuppress(rule)
        ? "has nothing to silence here"
        : "cannot be silenced";
    unused.push({
      rule: unusedSuppression.id,
      severity: unusedSuppression.level,
      path,
      message: `${quote(rule)} ${trouble}.${didYouMean(near) || " Remove this entry."}`,
      fixes: () => [
        ...near.map((id) => setFix(path, id)),
        removeFix(path.slice(0, suppressions.length > 1 ? 2 : 1), "this suppression"),
      ],
    });
  });

  const remaining = findings.filter(({ rule }) => !silenced.has(rule));
  // An error can keep a silenced rule from running at all, so a suppression is judged only once errors are mended.
  return remaining.some(({ severity }) => severity === "error") ? remaining : [...remaining, ...unused];
}
