import type { CompletionItem, CompletionList, CompletionParams } from "vscode-languageserver/node";
import { finishInSlices } from "../../base/steps";
import { describeSuggestion, slotAt, suggest, suggestionLabel, type Offer } from "../../features/authoring";
import { endOf } from "../../json/document";
import type { Session } from "../session";
import { toCompletions } from "./completion-items";
import { toMarkup } from "./markup";

/** VS Code starts a new word at a dot, and neither filters nor asks again while that word is a number: `gpt-4.1`. */
const WITHIN_NAMES = ".0123456789".split("");

export const TRIGGER_CHARACTERS = ['"', "/", "-", "#", ...WITHIN_NAMES];

/** What it takes to resolve an item of the latest list, whose number each item carries. An editor shows no older one. */
let latest: Offer | undefined;
let lists = 0;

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
  if (hasJustClosedString || (!slot.isQuoted && WITHIN_NAMES.includes(context?.triggerCharacter ?? ""))) return null;

  latest = await finishInSlices(suggest(session.workspace, checked, slot), signal);
  return toCompletions(session, document, slot, latest, ++lists);
}

/** Documentation is written only for the item that the user looks at. */
export function resolveCompletion(session: Session, item: CompletionItem): CompletionItem {
  // A label may be shortened, but an item's place in the order is its suggestion's.
  const suggestion = latest?.all[Number(item.sortText)];
  if (!latest || !suggestion || item.data !== lists) return item;
  const markdown = describeSuggestion(latest, suggestionLabel(suggestion));
  const formats = session.capabilities.textDocument?.completion?.completionItem?.documentationFormat;
  return markdown ? { ...item, documentation: toMarkup(markdown, formats) } : item;
}
