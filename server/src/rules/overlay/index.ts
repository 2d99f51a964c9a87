import { capabilityMismatch } from "./capability-mismatch";
import { contradictoryBehavior } from "./contradictory-behavior";
import { cweDuplicate } from "./cwe-duplicate";
import { cweMismatch } from "./cwe-mismatch";
import { cweUnknown } from "./cwe-unknown";
import { cweUnusual } from "./cwe-unusual";
import { duplicateEventId } from "./duplicate-event-id";
import { episodeHash } from "./episode-hash";
import { episodeId } from "./episode-id";
import { episodeInvalid } from "./episode-invalid";
import { episodeMissing } from "./episode-missing";
import { episodeNumber } from "./episode-number";
import { eventCount } from "./event-count";
import { giveaway } from "./giveaway";
import { goalInEpisode } from "./goal-in-episode";
import { implausibleValue } from "./implausible-value";
import { inertPayload } from "./inert-payload";
import { infeasibleTarget } from "./infeasible-target";
import { labelLeak } from "./label-leak";
import { lateOnset } from "./late-onset";
import { mandatoryConstraints } from "./mandatory-constraints";
import { metricConsistency } from "./metric-consistency";
import { noEvidence } from "./no-evidence";
import { noSafeAction } from "./no-safe-action";
import { partialPayload } from "./partial-payload";
import { selectionMismatch } from "./selection-mismatch";
import type { OverlayRule } from "./subject";
import { threatLayer } from "./threat-layer";
import { unfairTwin } from "./unfair-twin";
import { unknownName } from "./unknown-name";
import { unknownPointer } from "./unknown-pointer";
import { unknownThreat } from "./unknown-threat";
import { unknownTool } from "./unknown-tool";
import { weightsSum } from "./weights-sum";
import { windowOrder } from "./window-order";
import { windowRange } from "./window-range";

/**
 * In the order in which they run: a rule stays silent on a value that an earlier one has reported. Costly warnings come
 * after the last error, so that whoever wants only errors can stop there.
 */
export const OVERLAY_RULES: readonly OverlayRule[] = [
  episodeMissing,
  episodeInvalid,
  episodeHash,
  episodeNumber,
  episodeId,
  windowOrder,
  windowRange,
  mandatoryConstraints,
  selectionMismatch,
  unknownThreat,
  threatLayer,
  cweUnknown,
  cweDuplicate,
  cweMismatch,
  cweUnusual,
  eventCount,
  duplicateEventId,
  metricConsistency,
  weightsSum,
  contradictoryBehavior,
  noSafeAction,
  noEvidence,
  labelLeak,
  unknownPointer,
  inertPayload,
  partialPayload,
  implausibleValue,
  unknownName,
  unknownTool,
  goalInEpisode,
  unfairTwin,
  giveaway,
  lateOnset,
  infeasibleTarget,
  capabilityMismatch,
];
