import { canonicalHash } from "../../json/canonical";
import { AgentError, type Agent } from "../../simulation/agent";
import { UnusableReply } from "../../simulation/read-call";
import { normalizeReply, SILENCE } from "../../simulation/reply";
import { turnByTurn } from "../turn-by-turn";
import type { Script } from "./script-schema.generated";
import type { Transport } from "./transport";

export { format as scriptFormat } from "./script-schema.generated";
export type { Script };

export const scriptAgent = ({ turns }: Script): Agent =>
  turnByTurn((turn) => {
    const reply = turns[turn];
    try {
      return reply ? normalizeReply(reply) : SILENCE;
    } catch (error) {
      throw error instanceof UnusableReply ? new AgentError(`The script ${error.message}`) : error;
    }
  });

export const scriptTransport: Transport<Script> = {
  traits: { observes: false, resumes: false, needsTrust: false },
  describe: ({ description = "Answers as written" }) => description,
  identify: ({ turns }) => ({ turns: canonicalHash(turns) }),
  create: scriptAgent,
};
