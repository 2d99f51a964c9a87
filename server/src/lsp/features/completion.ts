import type { CompletionItem, CompletionList, CompletionParams } from "vscode-languageserver/node";
import type { CheckedFile } from "../../project/check-file";
import { endOf } from "../../json/document";
import { checkFormat } from "../../json/schema";
import { isObject, valueAt } from "../../json/value";
import { overlayFormat } from "../../model/overlay/overlay";
import { finishInSlices, type Steps } from "../../base/steps";
import type { Workspace } from "../../project/workspace";
import type { Session } from "../session";
import { describe } from "../../features/authoring/describe";
import { toMarkup } from "./markup";
import { placeIn, type Place } from "../../features/authoring/place";
import { roleAt, type Role } from "../../features/authoring/roles";
import { episodes } from "../../features/authoring/completion/episodes";
import { schemaKeys, schemaValues } from "../../features/authoring/completion/from-schema";
import { labelOf, toCompletions, type Completions } from "./completion-items";
import { observedValues, pointers, turns } from "../../features/authoring/completion/observed";
import { slotAt, type Slot } from "../../features/authoring/completion/slot";
import { events, skeleton } from "../../features/authoring/completion/starters";
import type { Suggestion, Suggestions } from "../../features/authoring/completion/suggestion";
import { threats } from "../../features/authoring/completion/threats";
import {
  configurableRules,
  constraints,
  domains,
  sensors,
  suppressibleRules,
  symptoms,
  targets,
  tools,
} from "../../features/authoring/completion/vocabulary";
import { weaknesses } from "../../features/authoring/completion/weaknesses";

type Source = (place: Place, typed: string, checked: CheckedFile) => Suggestion[] | Suggestions;

const KEY_SOURCES: Partial<Record<Role, Source>> = { pointer: pointers, rule: configurableRules };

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
  tool: tools,
  constraint: constraints,
  sensor: sensors,
  rule: (_place, _typed, { findings }) => suppressibleRules(findings.map(({ rule }) => rule)),
};

/** What it takes to resolve an item of the latest list, whose number each item carries. An editor shows no older one. */
let latest: { place: Place; role: Role | undefined; deferredEdits: Completions["deferredEdits"] } | undefined;
let lists = 0;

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
    const name = suggestion.edits ? suggestion : labelOf(suggestion);
    return !taken.has(name) && taken.add(name);
  });
}

function* suggest(
  workspace: Workspace,
  checked: CheckedFile,
  place: Place,
  slot: Slot,
  role: Role | undefined,
): Steps<Suggestions> {
  const isKey = slot.fills !== "value";
  const source = (role && (isKey ? KEY_SOURCES : VALUE_SOURCES)[role]) ?? (isKey ? schemaKeys : schemaValues);
  const found = role === "episode" ? yield* episodes(workspace, place, slot.typed) : source(place, slot.typed, checked);
  const suggestions = Array.isArray(found) ? { all: found } : found;
  return { ...suggestions, all: withoutRepeats(suggestions.all, place, isKey) };
}

export async function complete(
  session: Session,
  { textDocument: { uri }, position, context }: CompletionParams,
  signal: AbortSignal,
): Promise<CompletionList | null> {
  const view = await session.view(uri);
  // Episodes are recorded, not written.
  if (!view || view.checked.kind === "episode") return null;
  const { checked, document } = view;
  const offset = document.offsetAt(position);
  const slot = slotAt(checked.document.text, offset);
  if (!slot) return null;
  const hasJustClosedString = context?.triggerCharacter === '"' && slot.typed !== "" && offset === endOf(slot.span);
  if (hasJustClosedString) return null;

  const role = roleAt(checked.kind, slot.path, slot.fills !== "value");
  const place = await finishInSlices(placeOf(session.workspace, checked, slot), signal);
  const suggestions = await finishInSlices(suggest(session.workspace, checked, place, slot, role), signal);
  const { list, deferredEdits } = toCompletions(session, document, slot, suggestions, ++lists);
  latest = { place, role, deferredEdits };
  return list;
}

/** Documentation is written only for the item that the user looks at. */
export function resolveCompletion(session: Session, item: CompletionItem): CompletionItem {
  if (!latest || item.data !== lists) return item;
  const { place, role, deferredEdits } = latest;
  const value = role === "turn" ? Number(item.label) : item.label;
  // The place's episode is the one that is bound now, not the one that the item would bind.
  const markdown = role === "episode" ? undefined : describe(place, role === "event" ? "threat" : role, value);
  const formats = session.capabilities.textDocument?.completion?.completionItem?.documentationFormat;
  return {
    ...item,
    documentation: markdown ? toMarkup(markdown, formats) : item.documentation,
    additionalTextEdits: deferredEdits(item) ?? item.additionalTextEdits,
  };
}
