import type { Agent } from "../../simulation/agent";
import { ask, type ChatModel } from "../chat";
import { messagesFor, systemPrompt } from "../prompt";
import { readReply } from "../read-reply";
import type { Traits, Transport } from "./transport";

/** A language model as an agent. */
export const modelAgent =
  (model: ChatModel, retries?: number): Agent =>
  (briefing, { signal } = {}) => ({
    async answer(observation, tools) {
      const { value, ...exchange } = await ask(model, messagesFor(briefing, observation, tools), readReply, {
        retries,
        signal,
      });
      return { reply: value, ...exchange };
    },
  });

/** Each turn stands alone, so a model can carry on wherever a run has stopped. */
export const MODEL_TRAITS: Traits = { observes: true, resumes: true, needsTrust: true, prompt: systemPrompt };

/** A model that the editor provides, and is asked through. */
export const editorModelTransport: Transport<{ id: string; model: ChatModel }> = {
  traits: MODEL_TRAITS,
  describe: ({ id }) => id,
  identify: ({ id }) => ({ model: id }),
  create: ({ model }) => modelAgent(model),
};
