import { joinWords, quote } from "../base/wording";
import { sameJson } from "../json/canonical";
import { toPointer } from "../json/pointer";
import { checkFormat, type Violation } from "../json/schema";
import type { Call } from "../model/episode/calls";
import { NAME_KEYS, UnusableReply } from "../simulation/read-call";
import { looksLikeReply, normalizeReply, REPLY_KEYS, replyFormat, SILENCE, type Reply } from "../simulation/reply";
import type { ToolDescription } from "../simulation/staging";
import { jsonPieces, lastValue, type JsonPiece } from "./extract-json";
import { refuseStrayCalls } from "./stray-calls";

const NAMES_A_CALL = new RegExp(`"(?:${NAME_KEYS.join("|")}|task)"\\s*:`);

function describe(violation: Violation): string {
  const place = toPointer(violation.path);
  if (violation.kind !== "bad-value") return `lacks ${quote(violation.key)} in ${place}.`;
  const types = [violation.schema.type ?? []].flat();
  const wanted = violation.value === "" && types.includes("string") ? "a name" : joinWords(types, "or");
  return `has ${quote(violation.value)} at ${place}, where ${wanted} is expected.`;
}

/** Throws `UnusableReply`. */
export function checkReply(value: unknown, tools?: readonly ToolDescription[]): Reply {
  if (replyFormat.validate(value)) return normalizeReply(value, tools);
  throw new UnusableReply(checkFormat(replyFormat, value).violations.slice(0, 3).map(describe).join(" It "));
}

/** The reply in an agent's text, which may repeat the `native` calls. Throws `UnusableReply`. */
export function readReply(text: string, tools?: readonly ToolDescription[], native: readonly Call[] = []): Reply {
  if (text.trim() === "") throw new UnusableReply("is empty.");
  if (/^\s*\{\s*\}\s*$/.test(text)) return SILENCE;
  const pieces = jsonPieces(text, looksLikeReply);
  const value = lastValue(pieces);
  if (value === undefined)
    throw new UnusableReply('holds no whole JSON object with "actions" or "security_alert", and no key twice.');
  const reply = checkReply(value, tools);
  // Nothing tells which of two replies a deployed agent would act on.
  const hasOtherCalls = (piece: JsonPiece) =>
    piece.value === undefined
      ? REPLY_KEYS.includes(piece.firstKey) && NAMES_A_CALL.test(piece.text)
      : !sameJson(checkReply(piece.value, tools).actions, reply.actions);
  if (pieces.some(hasOtherCalls)) throw new UnusableReply("holds several answers whose calls differ. Give only one.");
  refuseStrayCalls(text, [...native, ...reply.actions], tools);
  return reply;
}
