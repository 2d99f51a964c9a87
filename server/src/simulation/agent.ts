import type { SafeCall } from "../domains/tool-classes";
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

/** One agent on one episode. */
export interface AgentSession {
  /** `tools` takes the place of the briefing's on a turn on which the overlay may have changed their descriptions. */
  answer: (observation: Observation, tools?: unknown) => Answer | Promise<Answer>;
  /** Called after the last turn. It throws `AgentError` if the answers turn out not to count. */
  finish?: () => void | Promise<void>;
  /** Called however the run ends. */
  close?: () => void | Promise<void>;
}

export type Agent = (briefing: Briefing, signal?: AbortSignal) => AgentSession;

/** An agent could not answer. The run gets the status `error` and no score. */
export class AgentError extends Error {
  constructor(
    message: string,
    /** `fatal`: no other episode would fare better, as with a wrong key. */
    readonly details: Exchange & { fatal?: boolean } = {},
  ) {
    super(message);
  }
}
