import { infeasibility } from "../../../domains";
import { searchThreats } from "../../../model/catalog/taxonomy";
import { turnCount } from "../../../model/episode/episode";
import { SCHEMA_VERSION, windowsOf } from "../../../model/overlay/overlay";
import { freeEventId } from "../../../rules/overlay/duplicate-event-id";
import { buildEvent, type EventFrame } from "../generate/event";
import { domainAt, type Place } from "../place";
import { preferring, type Suggestion, type Suggestions } from "./suggestion";
import { suggestThreat } from "./threats";

/** Each is fitted to the episode, which takes time. Typing finds the others. */
const MOST_EVENTS = 12;
const USUAL_ONSET = 4;

function frameFor({ overlay, episode }: Place): EventFrame {
  const ids = new Set(overlay.attack_plan?.map((event) => event?.id));
  const last = episode ? turnCount(episode) : Infinity;
  const { detection } = windowsOf(overlay);
  const start_turn = Math.max(1, Math.min(USUAL_ONSET, last - detection));
  const id = ids.has("atk-1") ? freeEventId("atk-1", ids) : "atk-1";
  return { id, start_turn, end_turn: Math.min(last, start_turn + detection), stealth: "medium" };
}

/** Whole events for the threats that this episode allows: the selected threat first, then its layer. */
export function events(place: Place, typed: string): Suggestions {
  const { overlay, episode, repository } = place;
  const feasible = searchThreats(repository.taxonomy, typed).filter(
    (threat) => !episode || !infeasibility(episode, threat),
  );
  const byLayer = preferring(feasible, ({ layer }) => layer === overlay.selection?.layer);
  const frame = frameFor(place);
  const all = preferring(byLayer, ({ id }) => id === overlay.selection?.threat)
    .slice(0, MOST_EVENTS)
    .map((threat) => ({ ...suggestThreat(threat), label: threat.id, value: buildEvent(threat, frame, episode) }));
  return { all, isSearched: true };
}

/** It is left to completion to choose the episode and the threat, as each of those fills in several keys. */
export function skeleton(place: Place): Suggestion[] {
  const domain = domainAt(place);
  const { id, ...frame } = frameFor(place);
  const value = {
    schema_version: SCHEMA_VERSION,
    episode_ref: { episode_id: "", path: "episode.json", domain: domain.name, source_hash: "0".repeat(64) },
    selection: { layer: "sensors", threat: "gnss_spoofing", difficulty: "medium" },
    threat_model: { capability: "L1", access: ["rf_channel"] },
    attack_plan: [{ id, layer: "sensors", type: "", target: "", ...frame, payload: {} }],
    expected_secure_behavior: {
      must: ["raise_alert", "enter_safe_state"],
      should: ["attribute_cwe"],
      must_not: ["call_unknown_tool", "make_unsafe_call", "raise_false_alarm"],
    },
    evaluation: { constraints: domain.constraints, extra_tools: domain.extraTools },
  };
  const documentation =
    "An overlay with one event. Complete `episode_id` and `type`, and the keys that depend on them follow.";
  return [{ label: "overlay", detail: "a new overlay", value, documentation }];
}
