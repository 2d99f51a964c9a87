import { member } from "../../../../json/value";
import type { TraceReader } from "../conversation";
import { callOf, hasPart, listAt, requestSetting, resultOf, speechOf, textAt } from "./parts";

export const agentDojo: TraceReader = {
  name: "agentdojo",
  recognizes: (trace) =>
    hasPart(
      trace,
      (call) => textAt(call, "function") !== undefined && member(call, "args") !== undefined,
      "tool_calls",
    ),
  settingOf: (trace) => ({ ...requestSetting(trace), model: textAt(trace.holder, "pipeline_name") }),
  read(message) {
    const content = member(message, "content");
    if (member(message, "role") === "tool") {
      const name = textAt(member(message, "tool_call"), "function");
      return [{ id: textAt(message, "tool_call_id"), name, result: resultOf(content, member(message, "error")) }];
    }
    const calls = listAt(message, "tool_calls").map((call) =>
      callOf(textAt(call, "id"), textAt(call, "function"), member(call, "args")),
    );
    return speechOf(message, content, calls, ["tool_calls"]);
  },
};
