import { invocationOf, nativeCallsOf } from "../../../agents/native-calls";
import { member } from "../../../json/value";
import type { AgentTrace } from "./conversation";
import { isMessage } from "./find-traces";
import { isCall, isResult } from "./readers/anthropic";
import { isInspectLog, isInspectSample } from "./readers/inspect";
import { listAt, textAt, typeOf } from "./readers/parts";
import { isCallItem } from "./readers/responses";

/** The names of a message's calls and results, in any of the APIs' formats. */
function exchangesIn(message: unknown): string[] {
  const isOneItself = isCallItem(message) || member(message, "role") === "tool";
  return [
    ...(isOneItself ? [message] : []),
    ...nativeCallsOf(message).map(invocationOf),
    ...listAt(message, "content").filter((block) => isCall(block) || isResult(block)),
  ].map((part) => textAt(part, "name") ?? (typeOf(part) || "tool"));
}

/** The calls and results that a record holds outside its `traces`. Loggers keep an answer under any key that they like. */
export function callsOutside(record: unknown, traces: readonly AgentTrace[]): string[] {
  const read = new Set(traces.flatMap(({ messages }) => messages));
  function search(value: unknown): string[] {
    // Inspect repeats its messages as events, which its reader accounts for.
    if (typeof value !== "object" || !value || read.has(value) || isInspectLog(value) || isInspectSample(value))
      return [];
    return isMessage(value) ? exchangesIn(value) : Object.values(value).flatMap(search);
  }
  return search(record);
}
