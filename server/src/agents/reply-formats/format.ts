import type { JsonObject } from "../../json/value";
import type { Briefing } from "../../simulation/agent";
import type { Reply } from "../../simulation/reply";
import type { ChatMessage } from "../chat";
import type { Instructions } from "../prompt";

/** One turn's request, and how to understand its answer. */
export interface Framing {
  /** More keys for the request. */
  body?: JsonObject;
  /** An earlier reply, as if it had been given in this format. */
  recall: (reply: Reply, turn: number) => ChatMessage[];
  /** The tool that a native call names, if it is one that was offered. */
  toolNamed: (name: string) => string | undefined;
}

/** One way for a model to answer. */
export interface ReplyFormat {
  instructions: () => Instructions;
  /** The tools are in the request and not in the input, and a turn without a call needs no JSON. */
  isNative: boolean;
  frame: (briefing: Briefing, described: unknown) => Framing;
}
