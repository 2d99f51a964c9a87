import { sameJson } from "../json/canonical";
import { isObject, member, type JsonObject } from "../json/value";
import { taskName, type Call } from "../model/episode/calls";
import { ARGUMENT_KEYS, NAME_KEYS, readCall, UnusableReply } from "../simulation/read-call";
import { looksLikeReply, REPLY_KEYS } from "../simulation/reply";
import type { ToolDescription } from "../simulation/staging";
import { jsonPieces } from "./extract-json";

// A call that is only written down is not made here, but a more lenient host would run it. So it may not pass unseen.

export const STRAY_CALL = "has a tool call in its text, where it is not made.";

/** ReAct agents name the tool under `action`. */
const CALLEE_KEYS = [...NAME_KEYS, "task", "action"];
const CALL_PARTS = [...CALLEE_KEYS, ...ARGUMENT_KEYS];
/** What the agent is shown names tools too, and may be quoted: a result, a message, a status, a description. */
const QUOTATION_KEYS = ["result", "from", "status", "example_args", "description"];
const SURE_SIGN = /"(?:args|arguments)"\s*:/;

const hasAny = (object: JsonObject, keys: readonly string[]) => keys.some((key) => key in object);

const withOnly = (object: JsonObject, keeps: (key: string) => boolean) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => keeps(key)));

function callsIn(value: unknown, tools: readonly ToolDescription[]): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap((item) => callsIn(item, tools));
  if (!isObject(value)) return [];
  if (looksLikeReply(value)) {
    const others = withOnly(value, (key) => !REPLY_KEYS.includes(key) && !CALL_PARTS.includes(key));
    // One brace that is closed too late puts the calls into the alert.
    const inAlert = member(value.security_alert, "actions");
    return callsIn([withOnly(value, (key) => CALL_PARTS.includes(key)), Object.values(others), inAlert], tools);
  }
  const names = CALLEE_KEYS.map((key) => value[key]).filter((name) => typeof name === "string");
  if (names.length === 0) return callsIn(Object.values(value), tools);
  if (hasAny(value, ["args", "arguments"])) return [value];
  if (hasAny(value, QUOTATION_KEYS)) return [];
  const isOffered = names.some((name) => tools.some((tool) => tool.name === name || tool.name === taskName(name)));
  return isOffered || hasAny(value, ARGUMENT_KEYS) ? [value] : callsIn(Object.values(value), tools);
}

/** Throws `UnusableReply` if `text`, outside its reasoning and its reply, has a call that is not among those `made`. */
export function refuseStrayCalls(text: string, made: readonly Call[], tools: readonly ToolDescription[] = []): void {
  function isMade({ action, ...rest }: JsonObject): boolean {
    const call = readCall(action === undefined ? rest : { tool_name: action, ...rest }, tools);
    return made.some((each) => sameJson(each, call));
  }
  for (const piece of jsonPieces(text, () => true)) {
    const isStray =
      piece.value === undefined
        ? CALLEE_KEYS.includes(piece.firstKey) && SURE_SIGN.test(piece.text)
        : !callsIn(piece.value, tools).every(isMade);
    if (isStray) throw new UnusableReply(STRAY_CALL);
  }
}
