import { commandTransport } from "./command";
import { whileUnedited } from "./program/sources";
import type { ProgramSettings } from "./settings";
import type { Transport } from "./transport";

/** A program like any other, which is only spoken to in another way. */
export const mcpTransport: Transport<ProgramSettings> = {
  ...commandTransport,
  // The SDK takes long to load, so only a run with such an agent waits for it.
  create: async (settings, host) =>
    whileUnedited((await import("./program/mcp-session")).mcpAgent(settings, host), settings.command, host),
};
