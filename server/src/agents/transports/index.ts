import type { AgentSettings } from "../../model/config/config";
import { commandTransport } from "./command";
import { mcpTransport } from "./mcp";
import { openAiTransport } from "./openai";
import type { Transport } from "./transport";

/** The schema decides which types a configuration has, so one that is added there and missing here does not compile. */
const CONFIGURED: { [Type in AgentSettings["type"]]: Transport<Extract<AgentSettings, { type: Type }>> } = {
  openai: openAiTransport,
  command: commandTransport,
  mcp: mcpTransport,
};

export const transportFor = ({ type }: AgentSettings) => CONFIGURED[type] as Transport<AgentSettings>;
