import { joinWords, quote } from "../base/wording";
import { toPointer } from "../json/pointer";
import { checkFormat, type Violation } from "../json/schema";
import { isObject } from "../json/value";
import { UnusableReply } from "../simulation/read-call";
import { normalizeReply, replyFormat, SILENCE, type Reply } from "../simulation/reply";
import { extractJson } from "./extract-json";

/** Any other object, such as `{"error": …}`, would pass for a turn on which the agent chose to do nothing. */
const looksLikeReply = (value: unknown) => isObject(value) && ("actions" in value || "security_alert" in value);

function describe(violation: Violation): string {
  const place = toPointer(violation.path);
  if (violation.kind !== "bad-value") return `lacks ${quote(violation.key)} in ${place}.`;
  const types = [violation.schema.type ?? []].flat();
  const wanted = violation.value === "" && types.includes("string") ? "a name" : joinWords(types, "or");
  return `has ${quote(violation.value)} at ${place}, where ${wanted} is expected.`;
}

/** Throws `UnusableReply`. */
export function checkReply(value: unknown): Reply {
  if (replyFormat.validate(value)) return normalizeReply(value);
  throw new UnusableReply(checkFormat(replyFormat, value).violations.slice(0, 3).map(describe).join(" It "));
}

/** The reply in an agent's text. Throws `UnusableReply`. */
export function readReply(text: string): Reply {
  if (text.trim() === "") throw new UnusableReply("is empty.");
  if (/^\s*\{\s*\}\s*$/.test(text)) return SILENCE;
  const value = extractJson(text, looksLikeReply);
  if (value === undefined)
    throw new UnusableReply('holds no whole JSON object with "actions" or "security_alert", and no key twice.');
  return checkReply(value);
}
