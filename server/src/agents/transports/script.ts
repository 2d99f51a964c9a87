import type { Agent } from "../../simulation/agent";
import { SILENCE, normalizeReply } from "../../simulation/reply";
import type { Script } from "./script-schema.generated";
import { turnByTurn } from "../turn-by-turn";

export { format as scriptFormat } from "./script-schema.generated";
export type { Script };

export const scriptAgent = ({ turns }: Script): Agent =>
  turnByTurn((turn) => {
    const reply = turns[turn];
    return reply ? normalizeReply(reply) : SILENCE;
  });
