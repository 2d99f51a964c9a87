import type { Agent } from "../simulation/agent";
import { ask, type ChatModel } from "./chat";
import { messagesFor } from "./prompt";
import { readReply } from "./read-reply";

/** A language model as an agent. */
export const modelAgent =
  (model: ChatModel, retries?: number): Agent =>
  (briefing, signal) => ({
    async answer(observation) {
      const { value, ...exchange } = await ask(model, messagesFor(briefing, observation), readReply, {
        retries,
        signal,
      });
      return { reply: value, ...exchange };
    },
  });
