import { groupBy } from "../../base/collections";
import { applyTextEdits, combinedTextEdits, difference, type Replacement } from "../../json/edit";
import { spanAt } from "../../json/locate";
import type { CheckedFile, OverlayFile } from "../../project/check-file";
import { applySafeFixes } from "../../project/fix";
import { Workspace } from "../../project/workspace";
import { episodeHash } from "../../rules/overlay/episode-hash";
import { episodeInvalid } from "../../rules/overlay/episode-invalid";
import { episodeMissing } from "../../rules/overlay/episode-missing";
import type { Finding, Fix } from "../../rules/rule";
import { canSuppress, suppressionFix } from "../../rules/suppressions";

/** A selection may span thousands of findings, and the text is parsed again for each edit that is combined. */
const MOST_FINDINGS = 50;
/** Silenced, these would leave a file that looks clean and cannot be evaluated. */
const WITHOUT_EPISODE = [episodeMissing.id, episodeInvalid.id, episodeHash.id];
const REASON_TO_WRITE = "TODO: say why";

export interface OfferedFix extends Pick<Fix, "title" | "safe"> {
  mends: Finding[];
  changes: Replacement[];
}

/** Each fix of the findings that touch a part of the text, then the ways to silence them. */
export function fixesWithin({ document, kind, findings }: CheckedFile, start: number, end: number): OfferedFix[] {
  const touched = findings
    .filter(({ span, path, anchor }) => {
      const { offset, length } = span ?? spanAt(document, path, anchor);
      return offset <= end && start <= offset + length;
    })
    .slice(0, MOST_FINDINGS);
  const offer = ({ title, safe, edits }: Fix, mends: Finding[]) => ({
    title,
    safe,
    mends,
    changes: combinedTextEdits(document, edits),
  });
  const canIgnore = kind === "overlay" && document.errors.length === 0;
  const byRule = groupBy(
    canIgnore ? touched.filter(({ rule }) => canSuppress(rule) && !WITHOUT_EPISODE.includes(rule)) : [],
    ({ rule }) => rule,
  );
  return [
    ...touched.flatMap((finding) => (finding.fixes?.() ?? []).map((fix) => offer(fix, [finding]))),
    ...Array.from(byRule, ([rule, mends]) => offer(suppressionFix(rule, REASON_TO_WRITE), mends)),
  ].filter(({ changes }) => changes.length > 0);
}

/** The same result as `lint --fix`: one small edit for each fix or, where one fix uncovers another, the part that differs. */
export function allSafeFixes(workspace: Workspace, overlay: OverlayFile): Replacement[] {
  const { document, findings } = overlay;
  const wanted = applySafeFixes(workspace, overlay).overlay.document.text;
  if (wanted === document.text) return [];
  const edits = findings.flatMap((finding) => finding.fixes?.().find(({ safe }) => safe)?.edits ?? []);
  const separate = combinedTextEdits(document, edits.slice(0, MOST_FINDINGS));
  return applyTextEdits(document.text, separate) === wanted ? separate : [difference(document.text, wanted)];
}
