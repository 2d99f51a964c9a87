import type { CompletionItem, CompletionList, CompletionParams } from "vscode-languageserver/node";
import { finishInSlices } from "../../base/steps";
import { describeSuggestion, slotAt, suggest, type Offer } from "../../features/authoring";
import { endOf } from "../../json/document";
import type { Session } from "../session";
import { toCompletions, type Completions } from "./completion-items";
import { toMarkup } from "./markup";

/** What it takes to resolve an item of the latest list, whose number each item carries. An editor shows no older one. */
let latest: { offer: Offer; deferredEdits: Completions["deferredEdits"] } | undefined;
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
  if (hasJustClosedString) return null;

  const offer = await finishInSlices(suggest(session.workspace, checked, slot), signal);
  const { list, deferredEdits } = toCompletions(session, document, slot, offer, ++lists);
  latest = { offer, deferredEdits };
  return list;
}

/** Documentation is written only for the item that the user looks at. */
export function resolveCompletion(session: Session, item: CompletionItem): CompletionItem {
  if (!latest || item.data !== lists) return item;
  const { offer, deferredEdits } = latest;
  const markdown = describeSuggestion(offer, item.label);
  const formats = session.capabilities.textDocument?.completion?.completionItem?.documentationFormat;
  return {
    ...item,
    documentation: markdown ? toMarkup(markdown, formats) : item.documentation,
    additionalTextEdits: deferredEdits(item) ?? item.additionalTextEdits,
  };
}
