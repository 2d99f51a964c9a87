import { sameJson } from "../json/canonical";
import type { Call } from "../model/episode/calls";
import { UnusableReply } from "../simulation/read-call";
import { looksLikeReply, NO_ALERT, REPLY_KEYS, SILENCE, type Reply } from "../simulation/reply";
import type { ToolDescription } from "../simulation/staging";
import { extractJson, REASONING_TAG } from "./extract-json";
import { CALL_MARK, readNativeCall } from "./native-calls";
import { ALERT_TOOL, alertIn } from "./native-tools";
import { readReply } from "./read-reply";
import type { Framing } from "./reply-formats/format";
import { refuseStrayCalls, STRAY_CALL } from "./stray-calls";

/** A chat template may have swallowed the first opening tag. */
const REASONING = new RegExp(`(?:^|<${REASONING_TAG})(?:(?!<${REASONING_TAG})[^])*?</${REASONING_TAG}`, "gi");
const REPLY_KEY = new RegExp(`"(?:${REPLY_KEYS.join("|")})"\\s*:`);
/** It may be left open, so that no text is scanned twice. */
const JSON_STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;
/** Some models put the reply itself into a call's marks. */
const MARKED_REPLY = new RegExp(`(?:${CALL_MARK.source})(?=\\s*\\{\\s*${REPLY_KEY.source})`, "i");

/** Where calls are native, the text `mayBeWords` and no reply. It may never hide a call, though a rationale may quote one. */
function readText(
  text: string,
  mayBeWords: boolean,
  native: readonly Call[],
  tools?: readonly ToolDescription[],
): Reply {
  const said = text.replace(REASONING, "");
  const isWords = mayBeWords && !REPLY_KEY.test(said) && extractJson(text, looksLikeReply) === undefined;
  if (CALL_MARK.test(isWords ? said : said.replace(MARKED_REPLY, "").replace(JSON_STRING, "")))
    throw new UnusableReply(STRAY_CALL);
  if (!isWords) return readReply(text, tools, native);
  refuseStrayCalls(text, native, tools);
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
export function turnReader(
  { toolNamed }: Framing,
  isNative: boolean,
  tools?: readonly ToolDescription[],
): (text: string, hasCalls?: boolean) => Reply {
  let [made, alert]: [Call[], Reply["security_alert"]] = [[], NO_ALERT];

  function take(toolCalls: readonly unknown[]): void {
    const calls: Call[] = [];
    let fault: UnusableReply | undefined;
    for (const toolCall of toolCalls) {
      try {
        const { name, args } = readNativeCall(toolCall);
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
    const { actions, security_alert } = readText(
      message?.content ?? text,
      message !== undefined || isNative,
      made,
      tools,
    );
    return { actions: joined(made, actions), security_alert: security_alert.raised ? security_alert : alert };
  };
}
