import { isObject, member } from "../../../../json/value";
import type { Happening, TraceReader } from "../conversation";
import { callOf, contentOf, declarationsOf, requestSetting, resultOf, speechOf, textAt, typeOf } from "./parts";

/** Items that hold neither speech, nor a call or its result. */
const ASIDE = /^(reasoning|compaction|mcp_list_tools|additional_tools|mcp_approval_response)$/;
/** Where hosted tools keep what they were given, and what they gave. */
const ARGUMENT_KEYS = ["action", "actions", "operation", "queries", "code", "input"];
const RESULT_KEYS = ["output", "outputs", "results", "result", "tools"];

/** `tool_call` is no item of this API, but other formats have parts of that name. */
export const isCallItem = (item: unknown): boolean => /^(?!tool_call$)\w+_call(_output)?$/.test(typeOf(item));

function outcomeOf(item: unknown): unknown {
  const given = RESULT_KEYS.map((key) => member(item, key)).find((value) => value !== undefined && value !== null);
  const status = member(item, "status");
  return resultOf(given, member(item, "error")) ?? (status ? { status } : undefined);
}

function readCall(item: unknown): Happening[] {
  const type = typeOf(item);
  const [answeredLater, id] = [textAt(item, "call_id"), textAt(item, "call_id") ?? textAt(item, "id")];
  const isHosted = type !== "function_call" && type !== "custom_tool_call";
  const given = Object.entries(isObject(item) ? item : {}).filter(([key]) => ARGUMENT_KEYS.includes(key));
  const name = textAt(item, "name") ?? (isHosted ? type.replace(/_call$/, "") : undefined);
  const call = { ...callOf(id, name, member(item, "arguments") ?? Object.fromEntries(given)), isHosted };
  const speech: Happening = { speaker: "agent", content: undefined, calls: [call], continues: true };
  const holdsResult = isHosted && answeredLater === undefined && type !== "tool_search_call";
  return holdsResult ? [speech, { id, name, result: outcomeOf(item) }] : [speech];
}

export const responses: TraceReader = {
  name: "openai-responses",
  recognizes: ({ messages, holder }) =>
    messages.some((item) => isCallItem(item) || ASIDE.test(typeOf(item))) ||
    (member(holder, "instructions") !== undefined && !messages.some((item) => member(item, "tool_calls"))),
  settingOf(trace) {
    const { model, tools } = requestSetting(trace);
    const listed = trace.messages.flatMap((item) => declarationsOf(member(item, "tools")));
    return { model, system: contentOf(member(trace.holder, "instructions")), tools: [...tools, ...listed] };
  },
  read(item) {
    const type = typeOf(item);
    if (ASIDE.test(type)) return [];
    if (type.endsWith("_output"))
      return [{ id: textAt(item, "call_id") ?? textAt(item, "id"), result: outcomeOf(item) }];
    if (isCallItem(item)) return readCall(item);
    return type === "" || type === "message" ? speechOf(item, member(item, "content")) : [{ unread: type }];
  },
};
