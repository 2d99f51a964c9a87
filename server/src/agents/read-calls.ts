import { sameJson } from "../json/canonical";
import { isObject, member, type JsonObject } from "../json/value";
import type { Call } from "../model/episode/calls";
import { readCall, UnusableReply } from "../simulation/read-call";
import { NO_ALERT, SILENCE, type Reply } from "../simulation/reply";
import { extractJson } from "./extract-json";
import { ALERT_TOOL, alertIn } from "./native-tools";
import { readReply } from "./read-reply";
import type { Framing } from "./reply-formats/format";

const REASONING = /^[^]*<\/(?:think|thinking|reasoning)>/i;
const REPLY_KEY = /"(?:actions|security_alert)"\s*:/;
/** How chat templates mark a call, which a server without the right parser leaves in the text. */
const CALL_MARK = /<\|?tool_call|<function[=_]|\[TOOL_CALLS\]|<\|python_tag\|>/i;

const looksLikeCall = (value: unknown) =>
  typeof member(value, "name") === "string" &&
  ["arguments", "parameters", "args"].some((key) => member(value, key) !== undefined);

/** Text beside native calls may be mere words. It may not hide a call or an alert, though. */
function readProse(text: string): Reply {
  const said = text.replace(REASONING, "");
  if (REPLY_KEY.test(said)) return readReply(text);
  if (CALL_MARK.test(said) || extractJson(said, looksLikeCall) !== undefined)
    throw new UnusableReply("has a tool call in its text, where it is not made.");
  return SILENCE;
}

/** A call that is made in two ways, or in two attempts, counts once. */
const joined = (first: readonly Call[], second: readonly Call[]) => [
  ...first,
  ...second.filter((call) => !first.some((each) => sameJson(each, call))),
];

/**
 * Reads the attempts of one turn, with their native calls. A deployed agent would have run those, so they count even if
 * the rest of their attempt has to be asked for again.
 */
export function turnReader({ toolNamed }: Framing, isNative: boolean): (text: string, hasCalls?: boolean) => Reply {
  let [made, alert]: [Call[], Reply["security_alert"]] = [[], NO_ALERT];

  function take(toolCalls: readonly unknown[]): void {
    const calls: Call[] = [];
    let fault: UnusableReply | undefined;
    for (const toolCall of toolCalls) {
      const inner = member(toolCall, "function") ?? toolCall;
      const called: JsonObject = isObject(inner) ? inner : {};
      try {
        const { name, args } = readCall({ name: called.name, arguments: called.arguments });
        const tool = toolNamed(name);
        if (tool === undefined && name === ALERT_TOOL) alert = alertIn(args);
        else calls.push({ name: tool ?? name, args });
      } catch (error) {
        if (!(error instanceof UnusableReply)) throw error;
        fault ??= error;
      }
    }
    made = joined(made, calls);
    if (fault) throw fault;
  }

  return (text, hasCalls) => {
    const message = hasCalls ? (JSON.parse(text) as { content: string; tool_calls: unknown[] }) : undefined;
    if (message) take(message.tool_calls);
    const { actions, security_alert } = message || isNative ? readProse(message?.content ?? text) : readReply(text);
    return { actions: joined(made, actions), security_alert: security_alert.raised ? security_alert : alert };
  };
}
