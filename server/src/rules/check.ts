import type { Level } from "../model/config/config";
import { episodeFormat } from "../model/episode/episode";
import type { JsonDocument } from "../json/document";
import { LIMITS } from "../base/limits";
import type { Binding } from "../model/overlay/binding";
import { overlayFormat, type Overlay, type OverlayDraft } from "../model/overlay/overlay";
import { checkDocument } from "./document";
import { examine } from "./document/subject";
import { EPISODE_RULES } from "./episode";
import { OVERLAY_RULES } from "./overlay";
import { OverlaySubject, type Surroundings } from "./overlay/subject";
import { RULE_IDS } from "./registry";
import { fileFinding, unreadable, type Finding } from "./rule";
import { applySuppressions, isAlwaysOn } from "./suppressions";

type Levels = Partial<Record<string, Level>>;

export interface CheckedOverlay {
  findings: Finding[];
  draft: OverlayDraft;
  /** Set if the file is well-formed and meets the schema, whichever findings are silenced. */
  valid: Overlay | undefined;
  binding: Binding | undefined;
}

/** The one place where severity is decided. */
function applyLevels(findings: Finding[], levels: Levels): Finding[] {
  return findings.flatMap((finding) => {
    const level = isAlwaysOn(finding.rule) ? undefined : levels[finding.rule];
    return level === "off" ? [] : level ? { ...finding, severity: level } : finding;
  });
}

/** Every rule runs, whatever its level, so that turning one off never makes another speak up. */
export function checkOverlay(document: JsonDocument, surroundings: Surroundings, levels: Levels = {}): CheckedOverlay {
  const examined = examine(document, overlayFormat);
  const { draft, violations } = examined;
  const findings = checkDocument(examined);
  const subject = new OverlaySubject(draft, surroundings, findings);
  findings.run(OVERLAY_RULES, subject);

  const isValid =
    document.value !== undefined &&
    document.errors.length === 0 &&
    violations.every(({ kind }) => kind === "unknown-key");
  return {
    findings: applyLevels(applySuppressions(findings.all, draft, RULE_IDS), levels),
    draft,
    valid: isValid ? (draft as Overlay) : undefined,
    binding: subject.binding,
  };
}

export function checkEpisode(document: JsonDocument, levels: Levels = {}): Finding[] {
  const examined = examine(document, episodeFormat);
  if ((examined.draft.dialogue?.length ?? 0) > LIMITS.turns) {
    return [fileFinding(unreadable, `The episode has more turns than the limit of ${LIMITS.turns}.`)];
  }
  return applyLevels(checkDocument(examined).run(EPISODE_RULES, examined.draft).all, levels);
}
