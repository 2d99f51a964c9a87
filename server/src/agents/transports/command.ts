import { namesItsCode, sourceHashes, whileUnedited } from "./program/sources";
import type { ProgramSettings } from "./settings";
import type { Transport } from "./transport";

export const commandTransport: Transport<ProgramSettings> = {
  traits: { observes: true, resumes: false, needsTrust: true },
  describe: ({ command }) => command.map((word) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word))).join(" "),
  identify: ({ command }, host) => ({ command, sources: sourceHashes(command, host) }),
  isOpaque: ({ command }, host) => !namesItsCode(command, host),
  // The process library takes long to load, so only a run with a program waits for it.
  create: async (settings, host) =>
    whileUnedited((await import("./program/command-session")).commandAgent(settings, host), settings.command, host),
};
