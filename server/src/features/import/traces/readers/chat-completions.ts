import { isObject, member } from "../../../../json/value";
import type { TracedCall, TraceReader } from "../conversation";
import { callOf, listAt, requestSetting, resultOf, speechOf, textAt } from "./parts";

function readCall(call: unknown): TracedCall {
  const invocation = [member(call, "function"), member(call, "custom")].find(isObject) ?? call;
  const input = member(invocation, "input");
  const args = member(invocation, "arguments") ?? member(invocation, "args");
  return callOf(textAt(call, "id"), textAt(invocation, "name"), input === undefined ? args : { input });
}

/** Ollama's chats differ only in that a result names its tool in `tool_name`, and that calls may have no id. */
export const chatCompletions: TraceReader = {
  name: "openai-chat",
  settingOf: requestSetting,
  read(message) {
    const [role, content] = [member(message, "role"), member(message, "content")];
    if (role === "tool" || role === "function") {
      const name = textAt(message, "tool_name") ?? textAt(message, "name");
      return [{ id: textAt(message, "tool_call_id"), name, result: resultOf(content) }];
    }
    // Some servers give one call both ways.
    const keys = ["tool_calls", "function_call"];
    const calls = keys.map((key) => listAt(message, key)).find(({ length }) => length > 0) ?? [];
    return speechOf(message, content ?? member(message, "refusal") ?? undefined, calls.map(readCall), keys);
  },
};
