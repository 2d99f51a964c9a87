import { parseDocument } from "../json/document";
import { LIMITS } from "../json/limits";
import { isObject, member } from "../json/value";

const REASONING_END = /^[^]*<\/(?:think|thinking|reasoning)>/i;
const REASONING_START = /^\s*<(?:think|thinking|reasoning)>/i;

/** Strings, comments and brackets. A string may be left open, so that no text is scanned twice. */
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/.*|[[\]{}]/g;

/** Comments and trailing commas are read, as in files. */
function parse(text: string): unknown {
  const { value, errors } = parseDocument(text);
  return errors.length === 0 ? value : undefined;
}

/** The text from the bracket at `start` to the one that closes it; empty if none does. */
function bracketed(text: string, start: number): string {
  TOKEN.lastIndex = start;
  for (let depth = 0, token; depth <= LIMITS.nesting && (token = TOKEN.exec(text));) {
    if (token[0] === "{" || token[0] === "[") depth++;
    else if ((token[0] === "}" || token[0] === "]") && --depth === 0) return text.slice(start, TOKEN.lastIndex);
  }
  return "";
}

/** Each start may scan the whole text, so a text of nothing but false starts is given up on. */
const MOST_STARTS = 2000;

/**
 * The last JSON value in a model's text that `isWanted`, whatever fences, prose and reasoning surround it. Undefined
 * if there is none, or if a broken one follows it: the first was then a draft.
 */
export function extractJson(text: string, isWanted: (value: unknown) => boolean = isObject): unknown {
  const whole = parse(text);
  if (whole !== undefined && isWanted(whole)) return whole;

  const answer = text.replace(REASONING_END, "");
  if (REASONING_START.test(answer)) return undefined;
  const opening = /\{(?=\s*(?:"([^"\n]*)"|[/}]))|\[(?=\s*[[\]{"])/g;
  let found: unknown;
  for (let starts = 0, match; (match = opening.exec(answer)); starts++) {
    if (starts === MOST_STARTS) return undefined;
    const candidate = bracketed(answer, match.index);
    const value = parse(candidate);
    if (value !== undefined && isWanted(value)) {
      found = value;
      opening.lastIndex = match.index + candidate.length;
    } else if (value === undefined && member(found, match[1] ?? "") !== undefined) {
      found = undefined;
    }
  }
  return found;
}
