import type { JsonObject } from "../json/value";
import type { ToolClass } from "../model/config/config";
import type { Observation } from "./observation";
import type { Reply } from "./reply";

export interface ToolInfo {
  name: string;
  class: ToolClass;
  /** The arguments of the episode's first call to it. */
  example_args?: JsonObject;
  description?: string;
  parameters?: JsonObject;
}

/** What an agent is told before the first turn. It holds nothing of the attack. */
export interface Briefing {
  domain: string;
  tools: readonly ToolInfo[];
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
}

/** One agent on one episode. */
export interface AgentSession {
  answer: (observation: Observation) => Answer | Promise<Answer>;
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
