import type { Edit } from "../../../json/edit";
import { member, valueAt } from "../../../json/value";
import { annotationOf, type Threat } from "../../../model/catalog/taxonomy";
import { eventOf, type Place } from "../place";
import { preferring, settingAll, type Suggestion } from "./suggestion";

/** Member by member where it can be, which keeps the comments and own keys inside `cwe`. */
function annotating(place: Place, { cwe }: Threat): Edit[] {
  const path = [...place.path.slice(0, 2), "cwe"];
  const present = valueAt(place.root, path);
  if (member(present, "primary") === undefined) return [{ op: "set", path, value: annotationOf(cwe) }];
  const secondary = [...path, "secondary"];
  return [
    ...settingAll(place, path, { primary: cwe.primary }),
    cwe.secondary.length > 0 ? { op: "set", path: secondary, value: cwe.secondary } : { op: "remove", path: secondary },
  ];
}

/** Typing has already wiped this event's old threat. It was the selected one if no other event is. */
function isSelectedEvent({ root, overlay, path }: Place): boolean {
  const selected = valueAt(root, ["selection", "threat"]);
  return (
    selected !== undefined &&
    !overlay.attack_plan?.some((event, index) => index !== path[1] && event?.type === selected)
  );
}

export const suggestThreat = ({ id, name, layer, cwe }: Threat, edits?: Edit[]): Suggestion => ({
  value: id,
  detail: `${layer} · ${cwe.primary}`,
  keywords: name,
  edits,
});

export function threats(place: Place): Suggestion[] {
  const { overlay, path, repository } = place;
  const all = [...repository.taxonomy.values()];
  if (place.kind !== "overlay") return all.map((threat) => suggestThreat(threat));

  const owner = path.slice(0, -1);
  if (path[0] === "selection") {
    const byLayer = preferring(all, ({ layer }) => layer === overlay.selection?.layer);
    return preferring(byLayer, ({ id }) => overlay.attack_plan?.some((event) => event?.type === id) ?? false).map(
      (threat) => suggestThreat(threat, settingAll(place, owner, { layer: threat.layer })),
    );
  }
  const ownLayer = eventOf(place)?.layer ?? overlay.selection?.layer;
  const isSelected = isSelectedEvent(place);
  return preferring(all, ({ layer }) => layer === ownLayer).map((threat) =>
    suggestThreat(threat, [
      ...settingAll(place, owner, { layer: threat.layer }),
      ...annotating(place, threat),
      ...(isSelected ? settingAll(place, ["selection"], { layer: threat.layer, threat: threat.id }) : []),
    ]),
  );
}
