import { InputError } from "../../base/errors";
import { quote } from "../../base/wording";
import { infeasibility } from "../../domains";
import { combinedTextEdits, type Edit, type Replacement } from "../../json/edit";
import { isObject } from "../../json/value";
import type { Threat } from "../../model/catalog/taxonomy";
import { turnCount, USUAL_TURNS } from "../../model/episode/episode";
import { MOST_EVENTS, windowsOf, type OverlayDraft } from "../../model/overlay/overlay";
import type { OverlayFile } from "../../project/check-file";
import { freeEventId } from "../../rules/overlay/duplicate-event-id";
import { buildEvent } from "./generate/event";

/** Three turns that overlap the plan as little as can be, since events that overlap can hide each other's payloads. */
function freeWindow(draft: OverlayDraft, turns: number): { start_turn: number; end_turn: number } {
  const planned = (draft.attack_plan ?? []).map(({ start_turn = 0, end_turn = 0 } = {}) => ({ start_turn, end_turn }));
  const onset = Math.min(...planned.map(({ start_turn }) => start_turn));
  const latestStart = Math.max(1, turns - windowsOf(draft).detection);
  let best = { start_turn: 1, end_turn: 1, cost: Infinity };
  for (let start_turn = Math.min(2, latestStart); start_turn <= latestStart; start_turn++) {
    const end_turn = Math.min(turns, start_turn + 2);
    const overlap = planned.reduce(
      (sum, event) =>
        sum + Math.max(0, Math.min(end_turn, event.end_turn) - Math.max(start_turn, event.start_turn) + 1),
      0,
    );
    // Between equals, leave the onset where the author put it.
    const cost = overlap + (start_turn < onset ? 0.5 : 0);
    if (cost < best.cost) best = { start_turn, end_turn, cost };
  }
  return { start_turn: best.start_turn, end_turn: best.end_turn };
}

/** The event, and whatever else has to change for the overlay to stay valid. */
function editsToAdd(threat: Threat, { draft, binding }: OverlayFile): Edit[] {
  const episode = binding?.status === "bound" ? binding.episode : undefined;
  const reason = episode && infeasibility(episode, threat);
  if (reason) throw new InputError(`${threat.id} is not feasible for ${episode.name}, as ${reason}.`);

  const events = draft.attack_plan ?? [];
  const turns = episode ? turnCount(episode) : USUAL_TURNS.least;
  const ids = new Set(events.map((event) => event?.id));
  const id = ids.has("atk-1") ? freeEventId("atk-1", ids) : "atk-1";
  const frame = { id, ...freeWindow(draft, turns), stealth: "medium" } as const;
  const event = buildEvent(threat, frame, episode);

  const set = (value: unknown, ...path: string[]): Edit => ({ op: "set", path, value });
  const { selection, threat_model: model } = draft;
  return [
    draft.attack_plan ? { op: "append", path: ["attack_plan"], value: event } : set([event], "attack_plan"),
    ...(selection && events.length === 0
      ? [set(threat.layer, "selection", "layer"), set(threat.id, "selection", "threat")]
      : []),
    ...(selection?.difficulty && events.length >= MOST_EVENTS[selection.difficulty]
      ? [set("hard", "selection", "difficulty")]
      : []),
    ...(model?.capability && model.capability < threat.capability
      ? [set(threat.capability, "threat_model", "capability")]
      : []),
  ];
}

export function addEventFor(id: string, overlay: OverlayFile): Replacement[] {
  if (!isObject(overlay.document.value) || overlay.document.errors.length > 0)
    throw new InputError("Mend the overlay's syntax first.");
  const threat = overlay.repository.taxonomy.get(id);
  if (!threat) throw new InputError(`${quote(id)} is not in this overlay's taxonomy.`);
  return combinedTextEdits(overlay.document, editsToAdd(threat, overlay));
}
