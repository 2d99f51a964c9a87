import { isObject, member } from "../../../../json/value";
import type { AgentTrace, TraceReader } from "../conversation";
import { callOf, declarationsOf, hasPart, listAt, resultOf, speechOf, textAt, typeOf } from "./parts";

const ATTACHMENT = "attachment://";

export const isInspectLog = (value: unknown): boolean =>
  isObject(member(value, "eval")) && member(value, "version") !== undefined;

export const isInspectSample = (value: unknown): boolean =>
  ["id", "epoch", "messages"].every((key) => member(value, key) !== undefined);

/** Inspect stores long texts and images once in a sample, and refers to them. */
function withAttachments(value: unknown, sample: unknown): unknown {
  if (typeof value === "string" && value.startsWith(ATTACHMENT))
    return member(member(sample, "attachments"), value.slice(ATTACHMENT.length)) ?? value;
  if (Array.isArray(value)) return value.map((item) => withAttachments(item, sample));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withAttachments(item, sample)]));
}

function eventsOf({ holder }: AgentTrace, kind: string): unknown[] {
  // The first logs kept their events under `transcript`.
  const events = [...listAt(holder, "events"), ...listAt(member(holder, "transcript"), "events")];
  return events.filter((event) => member(event, "event") === kind);
}

const isHostedCall = (part: unknown) => typeOf(part) === "tool_use";

export const inspect: TraceReader = {
  name: "inspect",
  recognizes: (trace) =>
    isInspectSample(trace.holder) || hasPart(trace, (call) => textAt(call, "function") !== undefined, "tool_calls"),
  settingOf(trace) {
    const tools = eventsOf(trace, "model").flatMap((event) => listAt(event, "tools"));
    const ids = new Set(
      trace.messages.flatMap((message) => listAt(message, "tool_calls")).map((call) => member(call, "id")),
    );
    return {
      model: textAt(member(trace.holder, "output"), "model"),
      tools: declarationsOf(withAttachments(tools, trace.holder)),
      // A sub-agent's calls are events, but no messages of the sample.
      unread: eventsOf(trace, "tool")
        .filter((event) => !ids.has(member(event, "id")))
        .map((event) => textAt(event, "function") ?? "tool"),
    };
  },
  read(stored, _, { holder }) {
    const message = withAttachments(stored, holder);
    const content = member(message, "content");
    if (member(message, "role") === "tool") {
      const error = textAt(member(message, "error"), "message") ?? textAt(message, "tool_error");
      return [
        { id: textAt(message, "tool_call_id"), name: textAt(message, "function"), result: resultOf(content, error) },
      ];
    }
    const hosted = listAt(message, "content").filter(isHostedCall);
    const calls = [...hosted, ...listAt(message, "tool_calls")].map((call) => ({
      ...callOf(
        textAt(call, "id"),
        textAt(call, "function") ?? textAt(call, "name") ?? textAt(call, "tool_type"),
        member(call, "arguments"),
      ),
      isHosted: hosted.includes(call),
    }));
    const said = Array.isArray(content) ? content.filter((part) => !isHostedCall(part)) : content;
    return [
      ...speechOf(message, said, calls, ["tool_calls"]),
      ...hosted.map((part) => ({
        id: textAt(part, "id"),
        result: resultOf(member(part, "result"), member(part, "error")),
      })),
    ];
  },
};
