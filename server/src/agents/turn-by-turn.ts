import type { Agent, Briefing } from "../simulation/agent";
import type { Reply } from "../simulation/reply";

/** An agent that does not look. It counts turns itself, as an attack can forge the observation's turn number. */
export const turnByTurn =
  (replyOn: (turn: number, briefing: Briefing) => Reply): Agent =>
  (briefing) => {
    let turn = 0;
    return { answer: () => ({ reply: replyOn(++turn, briefing) }) };
  };
