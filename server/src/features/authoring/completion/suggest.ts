import type { Steps } from "../../../base/steps";
import { checkFormat } from "../../../json/schema";
import { isObject, valueAt } from "../../../json/value";
import { overlayFormat } from "../../../model/overlay/overlay";
import type { CheckedFile } from "../../../project/check-file";
import { Workspace } from "../../../project/workspace";
import { describe } from "../describe";
import { placeIn, type Place } from "../place";
import { roleAt, type Role } from "../roles";
import { episodes } from "./episodes";
import { schemaKeys, schemaValues } from "./from-schema";
import { argumentKeys, argumentValues, matcherKeys, wholeArguments } from "./goals";
import { observedValues, pointerKeys, pointerValues, turns } from "./observed";
import type { Slot } from "./slot";
import { events, skeleton } from "./starters";
import { suggestionLabel, type Suggestion, type Suggestions } from "./suggestion";
import { threats } from "./threats";
import {
  configurableRules,
  constraints,
  domains,
  sensors,
  suppressibleRules,
  symptoms,
  targets,
  tools,
} from "./vocabulary";
import { weaknesses } from "./weaknesses";

type Source = (place: Place, typed: string, checked: CheckedFile) => Suggestion[] | Suggestions;

const KEY_SOURCES: Partial<Record<Role, Source>> = {
  pointer: pointerKeys,
  argument: argumentKeys,
  matcher: matcherKeys,
  rule: configurableRules,
};

const VALUE_SOURCES: Partial<Record<Role, Source>> = {
  overlay: skeleton,
  domain: domains,
  event: events,
  threat: threats,
  cwe: weaknesses,
  turn: turns,
  target: targets,
  symptom: symptoms,
  "injected-value": observedValues,
  pointer: pointerValues,
  arguments: wholeArguments,
  argument: argumentValues,
  tool: tools,
  constraint: constraints,
  sensor: sensors,
  rule: (_place, _typed, { findings }) => suppressibleRules(findings.map(({ rule }) => rule)),
};

/** Read from the mended text, as what is being typed may hide the rest of the real one. */
function* placeOf(workspace: Workspace, checked: CheckedFile, { mended, path }: Slot): Steps<Place> {
  const place = { ...placeIn(checked, path), root: mended.value };
  if (checked.kind !== "overlay") return place;
  const overlay = checkFormat(overlayFormat, mended.value).draft;
  if (checked.binding || !overlay.episode_ref?.source_hash || path[0] === "episode_ref") return { ...place, overlay };
  const binding = yield* workspace.bind(checked.file, overlay.episode_ref);
  return { ...place, overlay, episode: binding.status === "bound" ? binding.episode : undefined };
}

/** Each once, and none that its object or list has already. */
function withoutRepeats(all: Suggestion[], { root, path }: Place, isKey: boolean): Suggestion[] {
  const owner = valueAt(root, path.slice(0, -1));
  const taken = new Set<unknown>(isKey && isObject(owner) ? Object.keys(owner) : Array.isArray(owner) ? owner : []);
  return all.filter((suggestion) => {
    // Episodes of one name differ in their edits.
    const name = suggestion.edits ? suggestion : suggestionLabel(suggestion);
    return !taken.has(name) && taken.add(name);
  });
}

/** What could fill a slot, and where that is. */
export interface Offer extends Suggestions {
  place: Place;
  role: Role | undefined;
}

export function* suggest(workspace: Workspace, checked: CheckedFile, slot: Slot): Steps<Offer> {
  const isKey = slot.fills !== "value";
  const role = roleAt(checked.kind, slot.path, isKey);
  const place = yield* placeOf(workspace, checked, slot);
  const source = (role && (isKey ? KEY_SOURCES : VALUE_SOURCES)[role]) ?? (isKey ? schemaKeys : schemaValues);
  const found = role === "episode" ? yield* episodes(workspace, place, slot.typed) : source(place, slot.typed, checked);
  const suggestions = Array.isArray(found) ? { all: found } : found;
  return { ...suggestions, place, role, all: withoutRepeats(suggestions.all, place, isKey) };
}

/** Markdown on the suggestion with this label. */
export function describeSuggestion({ place, role }: Offer, label: string): string | undefined {
  // The place's episode is the one that is bound now, not the one that the suggestion would bind.
  if (role === "episode") return undefined;
  return describe(place, role === "event" ? "threat" : role, role === "turn" ? Number(label) : label);
}
