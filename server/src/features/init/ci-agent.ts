import { join } from "node:path";
import { BUILT_IN_AGENTS } from "../../agents/built-in";
import { SCRIPT_PREFIX } from "../../agents/resolve";
import { transportFor } from "../../agents/transports";
import { InputError } from "../../base/errors";
import { joinWords, quote } from "../../base/wording";
import { CONFIG_FILE } from "../../model/config/config";
import type { Workspace } from "../../project/workspace";

/** The agent that a CI job evaluates. */
export interface CiAgent {
  name: string;
  /** The committed log, from the overlay repository. */
  log: string;
  /** The variables that hold its key and its secret headers. */
  secrets: string[];
  /** What is left for the user to do. */
  advice: string[];
}

/** Names go into YAML, a CI service's expressions and a shell, none of which may find anything of its own in them. */
function requirePlain(name: string, pattern: RegExp): string {
  if (!pattern.test(name)) throw new InputError(`${quote(name)} has characters that a CI job cannot safely hold.`);
  return name;
}

export function describeCiAgent(workspace: Workspace, folder: string, name: string): CiAgent {
  requirePlain(name, /^\w[\w.:/@+-]*$/);
  const { config, root } = workspace.repositoryAt(folder);
  const settings = config.agents.get(name);
  const credential = settings && transportFor(settings).credential?.(settings);
  const variables = settings && transportFor(settings).secretVariables?.(settings);
  const secrets = [...new Set(variables)].map((variable) => requirePlain(variable, /^[A-Za-z_]\w*$/));
  const isLocal = name.startsWith(SCRIPT_PREFIX) || BUILT_IN_AGENTS.some((each) => each.name === name);
  const log = `runs/${name.replace(/[:/]/g, "-")}.jsonl`;
  const advice = [
    !settings &&
      !isLocal &&
      `Add ${quote(name)} to "agents" in ${CONFIG_FILE}, and give the job any key that it needs.`,
    secrets.length > 0 && `Set the CI ${secrets.length > 1 ? "secrets" : "secret"} ${joinWords(secrets)}.`,
    settings !== undefined && !credential && "Add a step that installs what the agent's command needs.",
    !workspace.files.stat(join(root, log)) &&
      `Beside ${CONFIG_FILE}, record the log to compare with, and commit it: secbench eval . --agent ${name} --out ${log}`,
  ];
  return { name, log, secrets, advice: advice.filter((each) => each !== false) };
}
