import { parseDocument } from "../../../../json/document";
import { member } from "../../../../json/value";
import type { TracedResult, TraceReader } from "../conversation";
import { callOf, hasPart, listAt, requestSetting, resultOf, speechOf, textAt, typeOf, unpack } from "./parts";

const isCall = (part: unknown) => typeOf(part) === "tool_call";

/** One message answers all the calls before it: with a part for each, or with one list. */
function readResults(message: unknown, callCount: number): TracedResult[] {
  const parts = listAt(message, "content").map((part) => resultOf([part]));
  const [only] = parts;
  const results = parts.length === 1 && Array.isArray(only) && only.length === callCount ? only : parts;
  return results.map((result: unknown) => {
    const [name, content] = [textAt(result, "name"), member(result, "content")];
    return name !== undefined && content !== undefined ? { name, result: unpack(content) } : { result };
  });
}

export const llamaFactory: TraceReader = {
  name: "llama-factory",
  recognizes: (trace) => hasPart(trace, (part) => typeOf(part) !== "" && textAt(part, "value") !== undefined),
  settingOf: requestSetting,
  read(message, index, { messages }) {
    if (member(message, "role") === "tool")
      return readResults(message, listAt(messages[index - 1], "content").filter(isCall).length);
    const parts = listAt(message, "content");
    const calls = parts.filter(isCall).map((part) => {
      const value = member(part, "value");
      const call = typeof value === "string" ? parseDocument(value).value : value;
      return callOf(undefined, textAt(call, "name"), member(call, "arguments"));
    });
    const rest = calls.length === 0 ? member(message, "content") : parts.filter((part) => !isCall(part));
    return speechOf(message, rest, calls);
  },
};
