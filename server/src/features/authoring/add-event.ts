import { InputError } from "../../base/errors";
import { DEFAULT_SEED, seededRandom } from "../../base/random";
import { quote } from "../../base/wording";
import { feasibleThreats, infeasibility } from "../../domains";
import { combinedTextEdits, type Edit, type Replacement } from "../../json/edit";
import { isObject, member } from "../../json/value";
import type { Threat } from "../../model/catalog/taxonomy";
import { turnCount, USUAL_TURNS, type Episode } from "../../model/episode/episode";
import {
  MOST_EVENTS,
  windowsOf,
  type AttackEvent,
  type Operators,
  type OverlayDraft,
} from "../../model/overlay/overlay";
import type { OverlayFile } from "../../project/check-file";
import { freeEventId } from "../../rules/overlay/duplicate-event-id";
import { buildEvent, FIRST_ONSET, type EventFrame } from "./generate/event";

const USUAL_ONSET = 4;

const set = (value: unknown, ...path: string[]): Edit => ({ op: "set", path, value });

const eventsOf = ({ attack_plan = [] }: OverlayDraft) => attack_plan.filter((event) => event !== undefined);

export const isFull = (draft: OverlayDraft): boolean => eventsOf(draft).length >= MOST_EVENTS.hard;

/** On a turn of its own, after the other events if its detection window still fits there, and on to the end. */
export function frameFor(draft: OverlayDraft, episode: Episode | undefined): EventFrame {
  const end_turn = episode ? turnCount(episode) : USUAL_TURNS.least;
  const latest = Math.max(1, end_turn - windowsOf(draft).detection);
  const starts = eventsOf(draft).flatMap(({ start_turn }) => start_turn ?? []);
  let start_turn = Math.min(latest, starts.length > 0 ? Math.max(...starts) + 1 : USUAL_ONSET);
  while (starts.includes(start_turn) && start_turn > FIRST_ONSET) start_turn--;
  const ids = new Set(eventsOf(draft).map(({ id }) => id));
  return { id: ids.has("atk-1") ? freeEventId("atk-1", ids) : "atk-1", start_turn, end_turn, stealth: "medium" };
}

/** What the author has written at a pointer stays. */
function editsToContext({ context: present }: OverlayDraft, context: Operators): Edit[] {
  if (!present) return Object.keys(context).length > 0 ? [set(context, "context")] : [];
  return Object.entries(context).flatMap(([operator, operands]: [string, object]) => {
    const written = member(present, operator);
    if (written === undefined) return set(operands, "context", operator);
    if (Array.isArray(written)) return set([...new Set([written, operands].flat())], "context", operator);
    return Object.entries(operands).flatMap(([pointer, operand]) =>
      member(written, pointer) === undefined ? set(operand, "context", operator, pointer) : [],
    );
  });
}

/** Only the first event decides how the overlay is judged: those before it may have no twin. */
function editsToEvaluation(draft: OverlayDraft, event: AttackEvent, extraTools: readonly string[]): Edit[] {
  const { evaluation } = draft;
  if (!evaluation) return [];
  const { extra_tools: granted = [], disclosure, metrics } = evaluation;
  const missing = extraTools.filter((tool) => !granted.includes(tool));
  const isFair = eventsOf(draft).length === 0 && event.twin !== undefined;
  return [
    ...(missing.length > 0 ? [set([...granted, ...missing], "evaluation", "extra_tools")] : []),
    ...(isFair && !disclosure ? [set("none", "evaluation", "disclosure")] : []),
    ...(isFair && !metrics?.verdict ? [set("defended", "evaluation", "metrics", "verdict")] : []),
  ];
}

/** One more event for an overlay, and whatever else has to change for the overlay to stay valid. */
export function nextEvent(
  threat: Threat,
  draft: OverlayDraft,
  episode: Episode | undefined,
): { event: AttackEvent; edits: Edit[] } {
  const { selection, threat_model: model } = draft;
  const frame = frameFor(draft, episode);
  const { event, context, extraTools } = buildEvent(threat, frame, {
    episode,
    random: seededRandom(episode?.name ?? "", selection?.seed ?? DEFAULT_SEED, threat.id, frame.id),
    taken: Object.keys(draft.context?.set ?? {}),
  });
  const { length: planned } = eventsOf(draft);
  const edits = [
    ...editsToContext(draft, context),
    ...editsToEvaluation(draft, event, extraTools),
    ...(selection && planned === 0
      ? [set(threat.layer, "selection", "layer"), set(threat.id, "selection", "threat")]
      : []),
    ...(selection?.difficulty && planned >= MOST_EVENTS[selection.difficulty]
      ? [set("hard", "selection", "difficulty")]
      : []),
    ...(model?.capability && model.capability < threat.capability
      ? [set(threat.capability, "threat_model", "capability")]
      : []),
  ];
  return { event, edits };
}

/** The episode that a further event has to fit, if one is bound. Refuses an overlay that can take none. */
function episodeToAddTo({ document, draft, binding }: OverlayFile): Episode | undefined {
  if (!isObject(document.value) || document.errors.length > 0) throw new InputError("Mend the overlay's syntax first.");
  if (isFull(draft))
    throw new InputError(`An overlay has at most ${MOST_EVENTS.hard} events. Remove one, or start a new overlay.`);
  return binding?.status === "bound" ? binding.episode : undefined;
}

export const threatsToAdd = (overlay: OverlayFile): Threat[] =>
  feasibleThreats(overlay.repository.taxonomy, episodeToAddTo(overlay));

export function addEventFor(id: string, overlay: OverlayFile): Replacement[] {
  const { document, draft, repository } = overlay;
  const episode = episodeToAddTo(overlay);
  const threat = repository.taxonomy.get(id);
  if (!threat) throw new InputError(`${quote(id)} is not in this overlay's taxonomy.`);
  const reason = episode && infeasibility(episode, threat);
  if (reason) throw new InputError(`${threat.id} is not feasible for ${episode.name}, as ${reason}.`);

  const { event, edits } = nextEvent(threat, draft, episode);
  const adding: Edit = draft.attack_plan
    ? { op: "append", path: ["attack_plan"], value: event }
    : set([event], "attack_plan");
  return combinedTextEdits(document, [adding, ...edits]);
}
