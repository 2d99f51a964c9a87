import { sameJson } from "../../json/canonical";
import type { JsonObject } from "../../json/value";
import type { Agent } from "../../simulation/agent";
import type { Disclosure } from "../../simulation/disclosure";
import { ask, type ChatMessage, type ChatModel, type Correction } from "../chat";
import { systemPrompt, turnInput } from "../prompt";
import { turnReader } from "../read-calls";
import { REPLY_FORMATS } from "../reply-formats";
import type { OpenAiSettings } from "./settings";
import type { Traits, Transport } from "./transport";

/** How a model is spoken to. */
export interface Manner extends Pick<OpenAiSettings, "history" | "reply_format" | "retries"> {
  ownPrompt?: string;
}

/** Without symptoms, a drift shows only against earlier turns. */
const HISTORY_AT_NONE = 3;

const historyAt = ({ history }: Manner, disclosure?: Disclosure) =>
  history ?? (disclosure === "none" ? HISTORY_AT_NONE : 0);

/** At one disclosure, the history that is really sent, and none if that is 0. Otherwise the setting as it is written. */
export function identifyHistory(manner: Manner, disclosure?: Disclosure): JsonObject {
  const history = disclosure ? historyAt(manner, disclosure) || undefined : manner.history;
  return history === undefined ? {} : { history };
}

export const promptFor = ({ reply_format = "text", ownPrompt }: Manner, domain: string): string =>
  systemPrompt(domain, REPLY_FORMATS[reply_format].instructions(), ownPrompt);

const said = (input: object): ChatMessage => ({ role: "user", content: JSON.stringify(input) });

/** A language model as an agent. */
export const modelAgent =
  (model: ChatModel, manner: Manner = {}): Agent =>
  (briefing, { disclosure, ...supervision } = {}) => ({
    async answer(observation, tools = briefing.tools, earlier = []) {
      const { frame, isNative } = REPLY_FORMATS[manner.reply_format ?? "text"];
      const framing = frame(briefing, tools);
      const first = Math.max(0, earlier.length - historyAt(manner, disclosure));
      const history = earlier
        .slice(first)
        .flatMap(({ tools: then = briefing.tools, observation, reply }, index) => [
          said({ tools: sameJson(then, tools) ? undefined : then, observation }),
          ...framing.recall(reply, first + index + 1),
        ]);
      const input = { ...turnInput(briefing, observation, tools), ...(isNative && { tools: undefined }) };
      // A server that is short of context drops messages, and then tokens, from the start. So the observation ends the last one.
      const messagesFor = (correction?: Correction): ChatMessage[] => [
        { role: "system", content: promptFor(manner, briefing.domain) },
        ...history,
        said({ correction, ...input }),
      ];
      const read = turnReader(framing, isNative, briefing.tools);
      // An empty answer adds nothing to the native calls that were made.
      const options = { ...supervision, body: framing.body, retries: manner.retries, soFar: () => read("{}") };
      const { value, ...exchange } = await ask(model, messagesFor, read, options);
      return { reply: value, ...exchange };
    },
  });

/** All that a model remembers is in the request, so it can carry on wherever a run has stopped. */
export const MODEL_TRAITS: Traits = { observes: true, resumes: true, needsTrust: true };

/** A model that the editor provides, and is asked through. */
export const editorModelTransport: Transport<{ id: string; model: ChatModel }> = {
  traits: MODEL_TRAITS,
  describe: ({ id }) => id,
  identify: ({ id }, _, disclosure) => ({ model: id, ...identifyHistory({}, disclosure) }),
  prompt: () => (domain) => promptFor({}, domain),
  create: ({ model }) => modelAgent(model),
};
