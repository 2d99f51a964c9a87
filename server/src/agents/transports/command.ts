import { sha256 } from "../../base/hash";
import { LIMITS } from "../../base/limits";
import { attempt, Unreadable } from "../../io/files";
import { resolveWritten } from "../../io/paths";
import type { CommandSettings } from "./settings";
import type { Host, Transport } from "./transport";

const SOURCE_FILE = /\.([cm]?[jt]s|py|rb|sh|ps1|pl|php|lua|go|java|jar)$/i;

/** The program and scripts that a command names, so that results from before an edit to them are not kept. */
function sourceHashes({ command }: CommandSettings, { files, root }: Host) {
  const sources = command.filter((word, index) => SOURCE_FILE.test(word) || (index === 0 && word.startsWith(".")));
  return Object.fromEntries(
    sources.flatMap((source) => {
      const bytes = attempt(() => files.read(resolveWritten(root, source), LIMITS.episodeBytes));
      return bytes instanceof Unreadable ? [] : [[source, sha256(bytes)]];
    }),
  );
}

export const commandTransport: Transport<CommandSettings> = {
  traits: { observes: true, resumes: false, needsTrust: true },
  describe: ({ command }) => command.map((word) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word))).join(" "),
  identify: (settings, host) => ({ command: settings.command, sources: sourceHashes(settings, host) }),
  // The process library takes long to load, so only a run with a program waits for it.
  create: async (settings, { root }) => (await import("./command-session")).commandAgent(settings, root),
};
