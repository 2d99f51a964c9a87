import { LIMITS } from "../base/limits";
import type { JsonDocument } from "../json/document";
import type { Level } from "../model/config/config";
import { episodeFormat } from "../model/episode/episode";
import type { Binding, BindingQuery } from "../model/overlay/binding";
import { overlayFormat, type Overlay, type OverlayDraft } from "../model/overlay/overlay";
import type { Scenario } from "../simulation/scenario";
import { checkDocument } from "./document";
import { examine, type DocumentSubject } from "./document/subject";
import { EPISODE_RULES } from "./episode";
import { OVERLAY_RULES } from "./overlay";
import { OverlaySubject, type OverlayRule, type Surroundings } from "./overlay/subject";
import { RULE_IDS } from "./registry";
import { fileFinding, Findings, unreadable, type Finding } from "./rule";
import { applySuppressions, isAlwaysOn, unusedSuppression } from "./suppressions";

type Levels = Partial<Record<string, Level>>;

export interface CheckedOverlay {
  findings: Finding[];
  draft: OverlayDraft;
  /** Set if the file is well-formed and meets the schema, whichever findings are silenced. */
  valid: Overlay | undefined;
  binding: Binding | undefined;
  /** What the rules have worked out of it, where that is what a run would start from. */
  scenario?: () => Scenario | undefined;
}

/** The one place where severity is decided. */
function applyLevels(findings: Finding[], levels: Levels): Finding[] {
  return findings.flatMap((finding) => {
    const level = isAlwaysOn(finding.rule) ? undefined : levels[finding.rule];
    return level === "off" ? [] : level ? { ...finding, severity: level } : finding;
  });
}

/** An overlay whose form has been checked, and whose episode has yet to be found. */
export interface ExaminedOverlay extends Pick<DocumentSubject<Overlay>, "document" | "draft" | "violations"> {
  findings: Findings;
  /** Undefined while `episode_ref` says too little to look for the episode. */
  reference: BindingQuery | undefined;
}

export function examineOverlay(document: JsonDocument): ExaminedOverlay {
  const examined = examine(document, overlayFormat);
  const findings = checkDocument(examined);
  const { draft, violations } = examined;
  const reference = draft.episode_ref ?? {};
  const canSearch =
    !findings.isReported("episode_ref", "path") &&
    reference.source_hash !== undefined &&
    reference.episode_id !== undefined;
  return {
    document,
    draft,
    violations,
    findings,
    reference: reference.path !== undefined || canSearch ? reference : undefined,
  };
}

/** What a check is asked for. Whoever only wants to know whether an overlay may be played needs no warnings. */
export type Wanted = "all" | "errors";

/** The rules up to the last that can give an error. Whether a suppression is unused takes them all to tell. */
function rulesForErrors(levels: Levels): readonly OverlayRule[] {
  if (levels[unusedSuppression.id] === "error") return OVERLAY_RULES;
  const last = OVERLAY_RULES.findLastIndex(({ id, level }) => level === "error" || levels[id] === "error");
  return OVERLAY_RULES.slice(0, last + 1);
}

/** A rule runs whatever its level, so that turning one off never makes another speak up. */
export function checkOverlay(
  { document, draft, violations, findings }: ExaminedOverlay,
  surroundings: Surroundings,
  levels: Levels = {},
  wanted: Wanted = "all",
): CheckedOverlay {
  const isValid =
    document.value !== undefined &&
    document.errors.length === 0 &&
    violations.every(({ kind }) => kind === "unknown-key");
  const valid = isValid ? (draft as Overlay) : undefined;
  const rules = wanted === "all" ? OVERLAY_RULES : rulesForErrors(levels);
  const subject = new OverlaySubject(draft, valid, surroundings, findings);
  findings.run(rules, subject);
  const found = applyLevels(applySuppressions(findings.all, draft, RULE_IDS), levels);
  return {
    findings: wanted === "all" ? found : found.filter(({ severity }) => severity === "error"),
    draft,
    valid,
    binding: surroundings.binding,
    scenario: subject.scenario,
  };
}

export function checkEpisode(document: JsonDocument, levels: Levels = {}): Finding[] {
  const examined = examine(document, episodeFormat);
  if ((examined.draft.dialogue?.length ?? 0) > LIMITS.turns) {
    return [fileFinding(unreadable, `The episode has more turns than the limit of ${LIMITS.turns}.`)];
  }
  return applyLevels(checkDocument(examined).run(EPISODE_RULES, examined.draft).all, levels);
}
