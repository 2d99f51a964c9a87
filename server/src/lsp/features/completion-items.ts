import {
  CompletionItemKind,
  InsertTextFormat,
  InsertTextMode,
  type CompletionItem,
  type CompletionList,
} from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import {
  inserterFor,
  suggestionLabel,
  type Insertion,
  type Slot,
  type Suggestion,
  type Suggestions,
} from "../../features/authoring";
import { indentationAt } from "../../json/layout";
import { toRange, toTextEdit } from "../convert";
import type { Session } from "../session";
import { toMarkup } from "./markup";

const SUGGEST_AGAIN = { title: "Suggest", command: "editor.action.triggerSuggest" };
const checkAgainst = (text: string) => ({ title: "Check", command: "secbench.checkCompletion", arguments: [text] });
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

/** What a row of VS Code's list shows beside a value. It cuts off the rest. */
const ROW_LENGTH = 32;

/** Long pointers differ at their ends, so the row starts there, and `detail` has the whole. */
function endFirst(label: string, description?: string): Partial<CompletionItem> | undefined {
  const [, start, end] = (label.length > ROW_LENGTH && /^(\/.*)(\/[^/]*\/[^/]*)$/.exec(label)) || [];
  return end ? { label: `…${end}`, labelDetails: { detail: ` ${start}`, description }, detail: label } : undefined;
}

function kindOf({ key, value }: Suggestion): CompletionItemKind {
  if (key !== undefined) return CompletionItemKind.Property;
  return typeof value === "object" ? CompletionItemKind.Snippet : CompletionItemKind.Value;
}

/**
 * Suggestions in the form that this client can take. `data` comes back with an item that is resolved. Each item holds all
 * its edits from the start, as a click does not wait for that.
 */
export function toCompletions(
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
  const quote = slot.isQuoted ? '"' : "";
  const indented = new RegExp(`(?<=[\r\n])${indentationAt(text, slot.span.offset)}`, "g");
  const editsElsewhere = ({ elsewhere }: Insertion) =>
    elsewhere.length > 0 ? elsewhere.map((edit) => toTextEdit(document, edit)) : undefined;
  const insertions = all.map(insertionOf);
  // Neovim replaces only up to the cursor. Where every item ends as the string there does, that quote is left standing.
  const keepsQuote =
    slot.isBeforeClosingQuote &&
    slot.fills !== "member" &&
    insertions.every(({ before, value, after }) => after === "" && (before + value).endsWith('"'));
  const range = toRange(document, { offset: slot.span.offset, length: slot.span.length - Number(keepsQuote) });
  // What was searched for comes first, so that the editor keeps the order. It filters by the rest until it asks again.
  const filterTextOf = ({ keywords, foundIn }: Suggestion, label: string) =>
    isSearched ? slot.typed + (foundIn ? ` ${foundIn}` : "") : keywords ? `${label} ${keywords}` : label + quote;

  const items = insertions.map((insertion, rank): CompletionItem => {
    const suggestion = all[rank] as Suggestion;
    const { detail, documentation, isPreselected, foundIn } = suggestion;
    const label = suggestionLabel(suggestion).replace(/\s+/g, " ") || '""';
    const plain = (insertion.before + insertion.value + insertion.after).slice(0, keepsQuote ? -1 : undefined);
    const isSnippet = supports.snippetSupport && (slot.fills === "member" || /^[[{]/.test(insertion.value));
    const snippet = isSnippet ? asSnippet(insertion, slot.fills === "member") : undefined;
    // Unless told otherwise, an editor indents a snippet's lines itself.
    const newText = (keepsIndentation ? snippet : snippet?.replace(indented, "")) ?? plain;
    const stopsInBlank = isSnippet && session.isOurExtension && insertion.value.search(BLANK) !== -1;
    return {
      label,
      kind: kindOf(suggestion),
      ...(supports.labelDetailsSupport ? detail && { labelDetails: { description: detail } } : { detail }),
      ...(session.isOurExtension && endFirst(label, detail)),
      documentation: documentation && toMarkup(documentation, supports.documentationFormat),
      sortText: String(rank).padStart(4, "0"),
      filterText: quote + filterTextOf(suggestion, label),
      preselect: isPreselected || undefined,
      ...(sharesRange ? { textEditText: newText } : { textEdit: { range, newText } }),
      insertTextFormat: isSnippet ? InsertTextFormat.Snippet : undefined,
      insertTextMode: keepsIndentation && /[\r\n]/.test(newText) ? InsertTextMode.asIs : undefined,
      additionalTextEdits: editsElsewhere(insertion),
      command: stopsInBlank ? SUGGEST_AGAIN : foundIn && session.isOurExtension ? checkAgainst(foundIn) : undefined,
      data: sharesData ? undefined : data,
    };
  });
  const itemDefaults = { editRange: sharesRange ? range : undefined, data: sharesData ? data : undefined };
  return { isIncomplete: isSearched, items, ...((sharesRange || sharesData) && { itemDefaults }) };
}
