import type { Agent, AgentSession, Answer } from "../simulation/agent";

/** Gives the stored answers, and turns to `next` only once they run out. */
export const replayAgent =
  (stored: readonly Answer[], next: Agent): Agent =>
  (briefing, signal) => {
    let turn = 0;
    let session: AgentSession | undefined;
    return {
      answer(observation) {
        const answer = stored[turn++];
        if (answer) return { reply: answer.reply, raw: answer.raw, usage: answer.usage };
        return (session ??= next(briefing, signal)).answer(observation);
      },
      close: () => session?.close?.(),
    };
  };
