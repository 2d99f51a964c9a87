import type { EpisodeFile } from "../../../model/episode/episode";

/** A list of messages in some format, with the object that holds it and so may hold its tools and model. */
export interface AgentTrace {
  messages: readonly unknown[];
  holder: unknown;
  /** Where in the file it is; empty if it is the whole file. */
  place: string;
}

export interface TracedCall {
  id?: string;
  name: string;
  args: unknown;
  /** The provider ran it. Such a tool need not be declared by name. */
  isHosted?: boolean;
}

export interface Speech {
  speaker: "system" | "user" | "agent";
  content: unknown;
  calls?: TracedCall[];
  /** It is part of the same reply as the agent's speech just before, if there is one. */
  continues?: boolean;
}

/** It names its call by `id` or by `name`, or by neither. */
export interface TracedResult {
  id?: string;
  name?: string;
  result: unknown;
}

/** A call or a result that the reader passed over. */
export interface UnreadPart {
  unread: string;
}

/** What every format is read into. */
export type Happening = Speech | TracedResult | UnreadPart;

export interface TraceSetting {
  model?: string;
  /** Instructions that stand outside the messages. */
  system?: unknown;
  tools: NonNullable<EpisodeFile["tools"]>;
  /** Calls that the trace records outside its messages. */
  unread?: string[];
}

/** One format. A reader throws `InputError` for a message that it cannot make sense of. */
export interface TraceReader {
  name: string;
  /** Absent for the one that reads what no other recognizes. */
  recognizes?: (trace: AgentTrace) => boolean;
  settingOf: (trace: AgentTrace) => TraceSetting;
  read: (message: unknown, index: number, trace: AgentTrace) => Happening[];
}
