import { getLocation, printParseErrorCode, type ParseError } from "jsonc-parser";
import type { Span } from "../../json/document";
import type { Rule } from "../rule";
import type { DocumentSubject } from "./subject";

const MESSAGES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol:
    "This is not JSON. Put keys and text in straight double quotes, and write true, false and null in lower case.",
  InvalidNumberFormat: "This is not a JSON number. Write it as in 12, -0.5 or 1e3.",
  PropertyNameExpected: "A key in double quotes is expected here.",
  ValueExpected: "A value is expected here.",
  ColonExpected: "A colon is missing between the key and this value.",
  CommaExpected: "A comma is missing before this.",
  CloseBraceExpected: "A closing } is missing.",
  CloseBracketExpected: "A closing ] is missing.",
  EndOfFileExpected: "The JSON value has already ended. Remove this, or the closing bracket that comes too early.",
  InvalidCommentToken: "A comment is not allowed here.",
  UnexpectedEndOfComment: "This comment is never closed with */.",
  UnexpectedEndOfString: "This string lacks its closing quote.",
  UnexpectedEndOfNumber: "This number ends too early: a digit is missing.",
  InvalidUnicode: "A \\u escape needs four hexadecimal digits.",
  InvalidEscapeCharacter: "A backslash starts an escape here. Write \\\\ for a backslash, or / in a path.",
  InvalidCharacter: "A control character in a string must be escaped, such as \\t for a tab.",
  "<unknown ParseErrorCode>": "This is not JSON.",
};

/** An error at the very end has no text of its own, so the last character stands in. */
function visibleSpan(text: string, { offset, length }: ParseError): Span {
  return length > 0 ? { offset, length } : { offset: text.slice(0, offset).trimEnd().length - 1, length: 1 };
}

export const syntax: Rule<DocumentSubject> = {
  id: "syntax",
  level: "error",
  summary: "Text that is not JSON.",
  details:
    "Comments, trailing commas, a byte-order mark and CRLF are accepted. Only the first error is shown, as later ones usually follow from it.",
  check({ document: { text, value, errors } }, findings) {
    const [first] = errors;
    if (!first) return;
    if (value === undefined && first.length === 0) {
      findings.report({ path: [], message: "The file is empty: it holds no JSON value." });
      return;
    }
    const path = getLocation(text, first.offset).path.filter((key) => key !== "");
    findings.report({ path, span: visibleSpan(text, first), message: MESSAGES[printParseErrorCode(first.error)] });
  },
};
