import { member } from "../../../../json/value";
import type { TracedCall, TracedResult, TraceReader } from "../conversation";
import { callOf, hasPart, listAt, requestSetting, resultOf, speechOf, textAt, typeOf } from "./parts";

// Hosted tools have blocks of their own, such as `server_tool_use` and `web_search_tool_result`.
export const isCall = (block: unknown) => typeOf(block).endsWith("tool_use");
export const isResult = (block: unknown) => typeOf(block).endsWith("tool_result");

const readCall = (block: unknown): TracedCall => ({
  ...callOf(textAt(block, "id"), textAt(block, "name"), member(block, "input")),
  isHosted: typeOf(block) !== "tool_use",
});

function readResult(block: unknown): TracedResult {
  const result = resultOf(member(block, "content"));
  return { id: textAt(block, "tool_use_id"), result: member(block, "is_error") ? { error: result ?? true } : result };
}

export const anthropic: TraceReader = {
  name: "anthropic",
  recognizes: (trace) => hasPart(trace, (block) => isCall(block) || isResult(block)),
  settingOf: requestSetting,
  read(message) {
    const blocks = listAt(message, "content");
    const [calls, results] = [blocks.filter(isCall).map(readCall), blocks.filter(isResult).map(readResult)];
    if (calls.length + results.length === 0) return speechOf(message, member(message, "content"));
    const rest = blocks.filter((block) => !isCall(block) && !isResult(block));
    // Results travel in a user's message, though the user says nothing.
    return rest.length + calls.length === 0 ? results : [...speechOf(message, rest, calls), ...results];
  },
};
