import { LIMITS } from "../base/limits";
import { parseDocument } from "../json/document";
import { isObject, member } from "../json/value";

/** Follows `<` or `</`. */
export const REASONING_TAG = "(?:think|thinking|reasoning)>";
const REASONING_START = new RegExp(String.raw`^\s*<${REASONING_TAG}`, "i");

/** The start or end of reasoning, the start of an object with its first key, or the start of a list. */
const LANDMARK = new RegExp(String.raw`</?${REASONING_TAG}|\{(?=\s*(?:"([^"\n]*)"|[/}]))|\[(?=\s*[[\]{"])`, "gi");

/** Strings, comments and brackets. A string may be left open, so that no text is scanned twice. */
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/.*|[[\]{}]/g;

/** Comments and trailing commas are read, as in files. Of a key that is there twice, one value would be lost. */
function parse(text: string): unknown {
  const { value, errors, duplicateKeys } = parseDocument(text);
  return errors.length === 0 && duplicateKeys().length === 0 ? value : undefined;
}

/** The text from the bracket at `start` to the one that closes it, or as far as it was looked for. */
function bracketed(text: string, start: number): { text: string; isClosed: boolean } {
  TOKEN.lastIndex = start;
  for (let depth = 0, token; (token = TOKEN.exec(text));) {
    if (token[0] === "{" || token[0] === "[") depth++;
    else if (token[0] === "}" || token[0] === "]") depth--;
    if (depth === 0 || depth > LIMITS.nesting)
      return { text: text.slice(start, TOKEN.lastIndex), isClosed: depth === 0 };
  }
  return { text: text.slice(start), isClosed: false };
}

/** Each false start may scan to the end, so a text of nothing else is given up on after this many characters. */
const MOST_SCANNED = 10_000_000;

/** A value that is wanted or, without `value`, text that starts like JSON and is broken. */
export interface JsonPiece {
  text: string;
  firstKey: string;
  value?: unknown;
}

/** The pieces of a model's text that are outside its reasoning, whatever fences and prose surround them. */
export function jsonPieces(text: string, isWanted: (value: unknown) => boolean): JsonPiece[] {
  const landmarks = new RegExp(LANDMARK);
  const pieces: JsonPiece[] = [];
  let isReasoning = REASONING_START.test(text);
  /** How many pieces came before the last opening tag. A chat template may have swallowed the first. */
  let beforeReasoning: number | undefined = 0;
  for (let scanned = 0, match; (match = landmarks.exec(text));) {
    if (match[0].startsWith("</")) {
      pieces.length = beforeReasoning ?? pieces.length;
      [beforeReasoning, isReasoning] = [undefined, false];
    } else if (match[0].startsWith("<")) {
      beforeReasoning = pieces.length;
    } else if (!isReasoning) {
      const candidate = bracketed(text, match.index);
      if ((scanned += candidate.text.length) > MOST_SCANNED) return [];
      const value = candidate.isClosed ? parse(candidate.text) : undefined;
      if (value !== undefined && !isWanted(value)) continue;
      pieces.push({ text: candidate.text, firstKey: match[1] ?? "", value });
      if (value !== undefined) landmarks.lastIndex = match.index + candidate.text.length;
    }
  }
  return pieces;
}

/** Undefined if there is no value, or if a broken one of its kind follows it: the first was then a draft. */
export const lastValue = (pieces: readonly JsonPiece[]): unknown =>
  pieces.reduce<unknown>(
    (found, { firstKey, value }) => value ?? (member(found, firstKey) === undefined ? found : undefined),
    undefined,
  );

/** The last JSON value in a model's text that `isWanted`. */
export const extractJson = (text: string, isWanted: (value: unknown) => boolean = isObject): unknown =>
  lastValue(jsonPieces(text, isWanted));
