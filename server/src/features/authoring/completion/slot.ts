import { createScanner, findNodeAtOffset, getNodePath } from "jsonc-parser";
import { endOf, parseDocument, type JsonDocument, type Span } from "../../../json/document";
import type { Path } from "../../../json/value";

/** The spot that a completion fills, in a text that may be half typed. */
export interface Slot {
  /** What a completion replaces: a whole string or bare word, or nothing. */
  span: Span;
  /** A `key` has its colon already; a `member` needs a key, a colon and a value. */
  fills: "key" | "member" | "value";
  isQuoted: boolean;
  isBeforeClosingQuote: boolean;
  /** From the start of the span to the cursor, without the opening quote. */
  typed: string;
  /** Where a comma is missing before the slot. */
  commaBefore: number | undefined;
  needsCommaAfter: boolean;
  /** The text with a placeholder in the slot and those commas added, so that what surrounds the slot can be read. */
  mended: JsonDocument;
  placeholder: Span;
  /** In `mended`. For a key, its last step is the placeholder. */
  path: Path;
}

interface Token extends Span {
  kind: "{" | "}" | "[" | "]" | "," | ":" | "string" | "word" | "comment";
  /** A string without its closing quote, or a comment that goes on at its end. */
  isOpen: boolean;
}

function kindOf(source: string): Token["kind"] {
  if (source.startsWith('"')) return "string";
  if (/^\/[/*]/.test(source)) return "comment";
  return /^[{}[\],:]$/.test(source) ? (source as Token["kind"]) : "word";
}

/** The scanner splits a bare word such as `/network/lat_ms` or `4x`. Here it is one token. */
function tokenize(text: string, from = 0): Token[] {
  const scanner = createScanner(text);
  scanner.setPosition(from);
  const tokens: Token[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    const source = text.slice(offset, scanner.getPosition());
    if (/^[ \t\r\n]*$/.test(source)) continue;
    const [kind, last] = [kindOf(source), tokens.at(-1)];
    const isOpen =
      (kind === "string" && !/^"(?:[^"\\]|\\.)*"$/s.test(source)) ||
      (kind === "comment" && !/^\/\*.*\*\/$/s.test(source));
    if (kind === "word" && last?.kind === "word" && endOf(last) === offset) last.length += source.length;
    else tokens.push({ kind, offset, length: source.length, isOpen });
  }
  return tokens;
}

const isLiteral = (token: Token | undefined) => token?.kind === "string" || token?.kind === "word";
const startsValue = (token: Token | undefined) => isLiteral(token) || token?.kind === "{" || token?.kind === "[";

/** A string that lacks its closing quote swallows what follows it on the line. It is taken to end with the word being typed. */
function spanOf(text: string, tokens: Token[], token: Token, offset: number): Span {
  const unclosed =
    token.kind === "string" &&
    tokens.find((each) => each.isOpen && each.kind === "string" && each.offset >= token.offset);
  const next = tokens[tokens.indexOf(token) + 1];
  const hasSwallowed =
    unclosed === token ||
    (unclosed && next && isLiteral(next) && next.offset === endOf(token) && offset < endOf(token));
  if (!hasSwallowed) return { offset: token.offset, length: token.length };
  const from = Math.max(offset, token.offset + 1);
  const rest = /^[\w~.#-]*/.exec(text.slice(from, endOf(token)))?.[0] ?? "";
  return { offset: token.offset, length: from + rest.length - token.offset };
}

function innermostBracket(tokens: readonly Token[]): Token["kind"] | undefined {
  const open: Token["kind"][] = [];
  for (const { kind } of tokens) {
    if (kind === "{" || kind === "[") open.push(kind);
    else if (kind === "}" || kind === "]") open.pop();
  }
  return open.at(-1);
}

/** Undefined where nothing can be put: in a comment, between a key and its colon, or beside a value that is there. */
function whatFits(before: readonly Token[], after: readonly Token[]): Slot["fills"] | undefined {
  const [previous, next] = [before.at(-1), after[0]];
  const bracket = innermostBracket(before);
  if (!bracket) return previous || next ? undefined : "value";
  if (bracket === "[") return next?.kind === ":" ? undefined : "value";
  if (previous?.kind === ":")
    return next?.kind === ":" || (startsValue(next) && after[1]?.kind !== ":") ? undefined : "value";
  if (isLiteral(previous) && before.at(-2)?.kind !== ":") return undefined;
  return next?.kind === ":" ? "key" : "member";
}

export function slotAt(text: string, offset: number): Slot | undefined {
  const tokens = tokenize(text);
  const isInComment = tokens.some(
    (token) => token.kind === "comment" && token.offset < offset && offset < endOf(token) + Number(token.isOpen),
  );
  if (isInComment) return undefined;
  const token = tokens.find((each) => isLiteral(each) && each.offset <= offset && offset <= endOf(each));
  const span = token ? spanOf(text, tokens, token, offset) : { offset, length: 0 };

  const code = (all: Token[]) => all.filter(({ kind }) => kind !== "comment");
  const before = code(tokens.filter((each) => each.offset < span.offset));
  const after = code(
    token && token.length !== span.length
      ? tokenize(text, endOf(span))
      : tokens.filter((each) => each.offset >= endOf(span)),
  );
  const fills = whatFits(before, after);
  if (!fills) return undefined;

  const previous = before.at(-1);
  const commaBefore = previous && !["{", "[", ",", ":"].includes(previous.kind) ? endOf(previous) : undefined;
  const needsCommaAfter = startsValue(after[0]);
  const head =
    commaBefore === undefined
      ? text.slice(0, span.offset)
      : `${text.slice(0, commaBefore)},${text.slice(commaBefore, span.offset)}`;
  const filler = fills === "member" ? '"":""' : '""';
  const mended = parseDocument(head + filler + (needsCommaAfter ? "," : "") + text.slice(endOf(span)));
  const tree = mended.tree();
  const node = tree && findNodeAtOffset(tree, head.length);
  if (node?.type !== "string" || node.offset !== head.length) return undefined;

  const isQuoted = token?.kind === "string";
  const isBeforeClosingQuote = isQuoted && !token.isOpen && token.length === span.length && offset === endOf(span) - 1;
  const typed = text.slice(span.offset + Number(isQuoted), offset);
  const placeholder = { offset: head.length, length: filler.length };
  return {
    span,
    fills,
    isQuoted,
    isBeforeClosingQuote,
    typed,
    commaBefore,
    needsCommaAfter,
    mended,
    placeholder,
    path: getNodePath(node),
  };
}
