import { endOf } from "../../../json/document";
import { textEditsFor, type Edit, type Replacement } from "../../../json/edit";
import { formatValue, indentationAt, styleOf } from "../../../json/layout";
import { type Slot } from "./slot";
import type { Suggestion } from "./suggestion";

/** The text of a suggestion. `before`, `value` and `after` together replace the slot. */
export interface Insertion {
  before: string;
  value: string;
  after: string;
  elsewhere: Replacement[];
}

/**
 * Edits that meet become one, as the protocol wants. Members that are added after a comment each put a comma before it,
 * where only the first belongs: the others go between those members.
 */
function joined(edits: readonly Replacement[]): Replacement[] {
  const result: Replacement[] = [];
  let spareCommas = 0;
  for (const edit of edits.toSorted((a, b) => a.offset - b.offset)) {
    const last = result.at(-1);
    if (!last || endOf(last) < edit.offset) result.push({ ...edit });
    else if (last.text === "," && edit.text === ",") spareCommas++;
    else {
      last.length += edit.length;
      last.text += (spareCommas > 0 ? "," : "") + edit.text;
      spareCommas = Math.max(0, spareCommas - 1);
    }
  }
  return result;
}

/** Gives the function that turns suggestions into text for one slot, laid out like the rest of the file. */
export function inserterFor(text: string, slot: Slot): (suggestion: Suggestion) => Insertion {
  const { span, fills, commaBefore, needsCommaAfter, mended, placeholder, path } = slot;
  const found = styleOf(text);
  const layout = path.length === 0 ? { ...found, indent: found.indent || "  " } : found;
  const space = layout.indent === "" ? "" : " ";
  const indentation = indentationAt(text, span.offset);
  const lead = commaBefore === span.offset ? `,${space}` : text[span.offset - 1] === ":" ? space : "";
  const comma =
    commaBefore === undefined || commaBefore === span.offset ? [] : [{ offset: commaBefore, length: 0, text: "," }];

  // Many suggestions make the same edit, such as the layer of 25 threats.
  const known = new Map<string, Replacement[]>();
  const changesFor = (edit: Edit) => {
    const key = JSON.stringify(edit);
    return known.get(key) ?? known.set(key, textEditsFor(mended, edit)).get(key) ?? [];
  };
  /** From the mended text back to the real one. */
  const moved = (edit: Replacement): Replacement =>
    edit.offset < placeholder.offset ? edit : { ...edit, offset: edit.offset + text.length - mended.text.length };

  return ({ key, value, edits = [] }) => {
    const changes = joined(edits.flatMap(changesFor));
    const adjoining = changes.find(({ offset }) => offset === endOf(placeholder));
    const name = key === undefined ? "" : JSON.stringify(key) + (fills === "member" ? `:${space}` : "");
    return {
      before: lead + name,
      value: fills === "key" ? "" : formatValue(value, layout, indentation),
      after: (adjoining?.text ?? "") + (needsCommaAfter ? "," : ""),
      elsewhere: [...comma, ...changes.filter((change) => change !== adjoining).map(moved)],
    };
  };
}
