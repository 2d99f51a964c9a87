import { clip } from "../../../base/wording";
import { isObject, member, type JsonObject } from "../../../json/value";
import type { Notices } from "../notices";
import type { AgentTrace } from "./conversation";
import { isInspectLog, isInspectSample } from "./readers/inspect";
import { listAt, textAt } from "./readers/parts";
import { isCallItem } from "./readers/responses";

export const isMessage = (value: unknown): boolean =>
  (textAt(value, "role") !== undefined && member(value, "messages") === undefined) || isCallItem(value);

export const within = (...places: string[]): string => places.filter((place) => place !== "").join(", ");

const holdsMessages = (value: unknown): value is unknown[] => Array.isArray(value) && value.some(isMessage);

/** What the model answered, if `response` is the body of a response of one of the APIs. */
function answerIn(response: unknown, notices: Notices): unknown[] | undefined {
  const [first, ...others] = listAt(response, "choices").flatMap((choice) => member(choice, "message") ?? []);
  if (others.length > 0) notices.say("A response has several choices. Only the first is read, with its calls.");
  if (first) return [first];
  const [output, message] = [member(response, "output"), member(response, "message")];
  if (holdsMessages(output)) return output;
  if (isMessage(message) && member(response, "done") !== undefined) return [message];
  return undefined;
}

/** Logs keep a response in its request, or beside it. */
function answerTo(request: JsonObject, parent: unknown, notices: Notices): unknown[] | undefined {
  const kept = [member(request, "response"), member(parent, "response")];
  for (const response of [...kept, ...kept.map((each) => member(each, "body"))]) {
    const answer = isMessage(response) ? [response] : answerIn(response, notices);
    if (answer) return answer;
  }
  return answerIn(request, notices);
}

/** The messages of an object that is one conversation. */
function messagesOf(value: JsonObject, parent: unknown, notices: Notices): unknown[] | undefined {
  const { messages, input } = value;
  if (isInspectSample(value)) return listAt(value, "messages");
  const asked = Array.isArray(messages) ? (messages as unknown[]) : holdsMessages(input) ? input : undefined;
  if (asked) return [...asked, ...(answerTo(value, parent, notices) ?? [])];
  if (typeof input !== "string") return answerIn(value, notices);
  const answer = answerTo(value, parent, notices) ?? ("model" in value ? [] : undefined);
  return answer && [{ role: "user", content: input }, ...answer];
}

/** Every conversation in a value: the value itself, or those in its lists and under its keys. */
export function findTraces(value: unknown, place: string, notices: Notices, parent?: unknown): AgentTrace[] {
  if (holdsMessages(value)) return [{ messages: value, holder: parent, place }];
  if (Array.isArray(value)) {
    const found = value.map((item) => findTraces(item, "", notices));
    if (found.every(({ length }) => length === 0)) return [];
    return found.flatMap((traces, index) => {
      const item = within(place, `item ${index + 1}`);
      if (traces.length === 0) notices.tally("record", "left out", "one that holds no conversation", item);
      return traces.map((trace) => ({ ...trace, place: within(item, trace.place) }));
    });
  }
  if (!isObject(value)) return [];
  const messages = messagesOf(value, parent, notices);
  if (messages) return [{ messages, holder: value, place }];

  const under = (key: string) => findTraces(value[key], within(place, clip(key, 40)), notices, value);
  // An Inspect log repeats messages in its plan and its scores.
  if (isInspectLog(value)) return under("samples");
  const traces = Object.keys(value).flatMap((key) => (key === "response" ? [] : under(key)));
  return traces.length > 0 ? traces : under("response");
}
