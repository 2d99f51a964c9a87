import { AgentError, type Agent, type AgentSession, type Answer, type Usage } from "../simulation/agent";

/** An answer as a log or the editor has kept it. */
export type StoredAnswer = Omit<Answer, "usage"> & { usage?: Usage | null };

const nobody: Agent = () => ({
  answer() {
    throw new AgentError("No answer is stored for it.");
  },
});

/** Gives the stored answers, and turns to `next` only once they run out. */
export const replayAgent =
  (stored: readonly StoredAnswer[], next = nobody): Agent =>
  (briefing, signal) => {
    let turn = 0;
    let session: AgentSession | undefined;
    return {
      answer(observation, tools) {
        const answer = stored[turn++];
        if (answer) return { reply: answer.reply, raw: answer.raw, usage: answer.usage ?? undefined };
        return (session ??= next(briefing, signal)).answer(observation, tools);
      },
      finish: () => session?.finish?.(),
      close: () => session?.close?.(),
    };
  };
