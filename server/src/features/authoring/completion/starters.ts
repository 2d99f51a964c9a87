import { infeasibility } from "../../../domains";
import { searchThreats } from "../../../model/catalog/taxonomy";
import { SCHEMA_VERSION } from "../../../model/overlay/overlay";
import { frameFor, isFull, nextEvent } from "../add-event";
import { domainAt, type Place } from "../place";
import { preferring, type Suggestion, type Suggestions } from "./suggestion";
import { suggestThreat } from "./threats";

/** Each is fitted to the episode, which takes time. Typing finds the others. */
const MOST_EVENTS = 12;

/** Whole events for the threats that this episode allows: the selected threat first, then its layer. */
export function events(place: Place, typed: string): Suggestions {
  const { episode, repository, path } = place;
  // The slot may hold an event already, which the suggestion replaces.
  const overlay = {
    ...place.overlay,
    attack_plan: place.overlay.attack_plan?.filter((_, index) => index !== path.at(-1)),
  };
  if (isFull(overlay)) return { all: [] };
  const feasible = searchThreats(repository.taxonomy, typed).filter(
    (threat) => !episode || !infeasibility(episode, threat),
  );
  const byLayer = preferring(feasible, ({ layer }) => layer === overlay.selection?.layer);
  const all = preferring(byLayer, ({ id }) => id === overlay.selection?.threat)
    .slice(0, MOST_EVENTS)
    .map((threat) => {
      const { event, edits } = nextEvent(threat, overlay, episode);
      return { ...suggestThreat(threat), label: threat.id, value: event, edits };
    });
  return { all, isSearched: true };
}

/** It is left to completion to choose the episode and the threat, as each of those fills in several keys. */
export function skeleton(place: Place): Suggestion[] {
  const domain = domainAt(place);
  const { id, ...frame } = frameFor(place.overlay, place.episode);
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
