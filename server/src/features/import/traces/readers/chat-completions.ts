import { CALL_KEYS, invocationOf, nativeCallsOf } from "../../../../agents/native-calls";
import { member } from "../../../../json/value";
import { ARGUMENT_KEYS, isEmpty, NAME_KEYS } from "../../../../simulation/read-call";
import type { TracedCall, TraceReader } from "../conversation";
import { callOf, requestSetting, resultOf, speechOf, textAt, unpack } from "./parts";

/** Loggers that save a tool's message in their own way rename its `content`. */
const RESULT_KEYS = ["content", "output", "result"];

function readCall(call: unknown): TracedCall {
  const { input, ...parts } = invocationOf(call);
  const name = NAME_KEYS.map((key) => textAt(parts, key)).find(Boolean);
  const [, args] =
    Object.entries(parts).find(([key, part]) => ARGUMENT_KEYS.includes(key) && !isEmpty(unpack(part))) ?? [];
  return callOf(textAt(call, "id"), name, args ?? (input === undefined ? {} : { input }));
}

/** Ollama's chats differ only in that a result names its tool in `tool_name`, and that calls may have no id. */
export const chatCompletions: TraceReader = {
  name: "openai-chat",
  settingOf: requestSetting,
  read(message) {
    const role = member(message, "role");
    if (role === "tool" || role === "function") {
      const name = textAt(message, "tool_name") ?? textAt(message, "name");
      const result = RESULT_KEYS.map((key) => resultOf(member(message, key))).find((each) => each !== undefined);
      // Only in τ²-bench, whose results name a `requestor`, is a message's own id that of its call.
      return [{ id: textAt(message, member(message, "requestor") ? "id" : "tool_call_id"), name, result }];
    }
    const content = member(message, "content") ?? member(message, "refusal") ?? undefined;
    return speechOf(message, content, nativeCallsOf(message).map(readCall), CALL_KEYS);
  },
};
