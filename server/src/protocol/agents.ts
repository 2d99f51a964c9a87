import type { ChatMessage } from "../agents/chat";
import type { AgentSettings } from "../model/config/config";

/** An agent that costs nothing and runs no foreign code, so the preview replays it on every edit. */
export interface LocalAgent {
  kind: "builtin" | "script";
  id: string;
  label: string;
  description: string;
}

/** An agent that runs only when the user asks for it, and only in a trusted workspace. */
export interface ExternalAgent {
  kind: AgentSettings["type"] | "editorModel";
  id: string;
  label: string;
  /** The model and endpoint, or the command line, that the user picked. If it has changed since, nothing runs. */
  description: string;
  /** The address that an `openai` agent's key belongs to. */
  endpoint?: string;
}

export type AgentInfo = LocalAgent | ExternalAgent;

export type { ChatMessage };
