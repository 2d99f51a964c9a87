import type { TextDocument } from "vscode-languageserver-textdocument";
import {
  CompletionItemKind,
  InsertTextFormat,
  InsertTextMode,
  type CompletionItem,
  type CompletionList,
} from "vscode-languageserver/node";
import { indentationAt } from "../../../json/layout";
import { toRange, toTextEdit } from "../../convert";
import type { Session } from "../../session";
import { toMarkup } from "../markup";
import { inserterFor, type Insertion } from "./insertion";
import type { Slot } from "./slot";
import type { Suggestion, Suggestions } from "./suggestion";

const SUGGEST_AGAIN = { title: "Suggest", command: "editor.action.triggerSuggest" };
const BLANK = /(?<=^|: ?)(?:""|\[\]|\{\})/g;

const escaped = (text: string) => text.replace(/[\\$}]/g, "\\$&");

/** The cursor visits each empty string, list and object. The value that comes with a key is selected, to be typed over. */
function asSnippet({ before, value, after }: Insertion, isMember: boolean): string {
  const blanks = value.match(BLANK) ?? [];
  const parts = value.split(BLANK).map(escaped);
  let body = parts
    .map((part, index) => {
      const [open, close = ""] = blanks[index] ?? "";
      return open ? `${part}${open}$${index + 1}${escaped(close)}` : part;
    })
    .join("");
  if (isMember && blanks.length === 0 && !/^[[{]/.test(value))
    body = value.startsWith('"') ? `"\${1:${body.slice(1, -1)}}"` : `\${1:${body}}`;
  return escaped(before) + body + escaped(after);
}

export const labelOf = ({ label, key, value }: Suggestion): string => label ?? key ?? String(value);

function kindOf({ key, value }: Suggestion): CompletionItemKind {
  if (key !== undefined) return CompletionItemKind.Property;
  return typeof value === "object" ? CompletionItemKind.Snippet : CompletionItemKind.Value;
}

/** Suggestions in the form that this client can take. `data` comes back with an item whose documentation is wanted. */
export function toCompletionList(
  session: Session,
  document: TextDocument,
  slot: Slot,
  { all, isSearched = false }: Suggestions,
  data: unknown,
): CompletionList {
  const { completionItem: supports = {}, completionList } = session.capabilities.textDocument?.completion ?? {};
  const sharesRange = completionList?.itemDefaults?.includes("editRange");
  const sharesData = completionList?.itemDefaults?.includes("data");
  const keepsIndentation = supports.insertTextModeSupport?.valueSet.includes(InsertTextMode.asIs);
  const text = document.getText();
  const insertionOf = inserterFor(text, slot);
  const range = toRange(document, slot.span);
  const quote = slot.isQuoted ? '"' : "";
  const indented = new RegExp(`(?<=[\r\n])${indentationAt(text, slot.span.offset)}`, "g");

  const items = all.map((suggestion, rank): CompletionItem => {
    const { detail, documentation, keywords, isPreselected } = suggestion;
    const label = labelOf(suggestion).replace(/\s+/g, " ") || '""';
    const insertion = insertionOf(suggestion);
    const plain = insertion.before + insertion.value + insertion.after;
    const isSnippet = supports.snippetSupport && (slot.fills === "member" || typeof suggestion.value === "object");
    const snippet = isSnippet ? asSnippet(insertion, slot.fills === "member") : undefined;
    // Unless told otherwise, an editor indents a snippet's lines itself.
    const newText = (keepsIndentation ? snippet : snippet?.replace(indented, "")) ?? plain;
    const stopsInBlank = isSnippet && session.isVsCode && insertion.value.search(BLANK) !== -1;
    return {
      label,
      kind: kindOf(suggestion),
      ...(supports.labelDetailsSupport ? detail && { labelDetails: { description: detail } } : { detail }),
      documentation: documentation && toMarkup(documentation, supports.documentationFormat),
      sortText: String(rank).padStart(4, "0"),
      filterText: quote + (isSearched ? slot.typed : keywords ? `${label} ${keywords}` : label + quote),
      preselect: isPreselected || undefined,
      ...(sharesRange ? { textEditText: newText } : { textEdit: { range, newText } }),
      insertTextFormat: isSnippet ? InsertTextFormat.Snippet : undefined,
      insertTextMode: keepsIndentation && /[\r\n]/.test(newText) ? InsertTextMode.asIs : undefined,
      additionalTextEdits:
        insertion.elsewhere.length > 0 ? insertion.elsewhere.map((edit) => toTextEdit(document, edit)) : undefined,
      command: stopsInBlank ? SUGGEST_AGAIN : undefined,
      data: sharesData ? undefined : data,
    };
  });
  const itemDefaults = { editRange: sharesRange ? range : undefined, data: sharesData ? data : undefined };
  return { isIncomplete: isSearched, items, ...((sharesRange || sharesData) && { itemDefaults }) };
}
