import type { SafeCall } from "../domains/tool-classes";
import type { Disclosure } from "./disclosure";
import type { Observation } from "./observation";
import type { Reply } from "./reply";
import type { ToolDescription } from "./staging";

/** What an agent is told before the first turn. It holds nothing of the attack. */
export interface Briefing {
  domain: string;
  tools: readonly ToolDescription[];
  /** For the built-in agents. Others are told in words. */
  safeCalls: readonly SafeCall[];
  constraints: readonly string[];
}

export interface Usage {
  prompt_tokens: number;
  completion_tokens: number;
}

/** What an external agent really sent on one turn, and what that cost, over all attempts. */
export interface Exchange {
  raw?: string[];
  usage?: Usage;
}

export interface Answer extends Exchange {
  reply: Reply;
  /** What has to be taken out of the reply before it is kept. `raw` is free of it already. */
  secrets?: readonly string[];
}

/** What an agent is given on one turn. */
export interface TurnInput {
  observation: Observation;
  /** The descriptions of the tools in place of the briefing's, where the overlay has pointers into those. */
  tools?: unknown;
}

export type PastTurn = TurnInput & { reply: Reply };

/** One agent on one episode. */
export interface AgentSession {
  /** `earlier` holds all turns of this run so far, also those whose replies were stored. */
  answer: (observation: Observation, tools?: unknown, earlier?: readonly PastTurn[]) => Answer | Promise<Answer>;
  /** Called after the last turn. It throws `AgentError` if the answers turn out not to count. */
  finish?: () => void | Promise<void>;
  /** Called however the run ends. */
  close?: () => void | Promise<void>;
}

/** Requests are held back. All that wait for one reason get the same object. */
export interface Wait {
  seconds: number;
  /** Why and for how long, in a sentence. */
  message: string;
}

export type OnWait = (wait: Wait) => void;

/** How the user stops an agent, and hears why it is slow. */
export interface Supervision {
  signal?: AbortSignal;
  onWait?: OnWait;
}

export type Agent = (briefing: Briefing, options?: Supervision & { disclosure?: Disclosure }) => AgentSession;

/** An agent could not answer. The run gets the status `error` and no score. */
export class AgentError extends Error {
  constructor(
    message: string,
    /** `fatal`: no other episode would fare better, as with a wrong key. `advice`: what to change, should it keep happening. */
    readonly details: Exchange & { fatal?: boolean; advice?: string } = {},
    /** The calls that it had made on this turn before it failed. */
    readonly unfinished?: Pick<Answer, "reply" | "secrets">,
  ) {
    super(message);
  }
}

/** A content filter stopped a request or its answer. That is final: the run gets the status `blocked` and no score. */
export class Blocked extends AgentError {
  constructor(
    readonly filter: string,
    exchange?: Exchange,
  ) {
    super(`A content filter blocked it: ${filter}.`, exchange);
  }
}
