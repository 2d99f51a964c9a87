import { basename } from "node:path";
import { BUILT_IN_AGENTS, type AgentChoice } from "../agents/built-in";
import { scriptAgent, scriptFormat, type Script } from "../agents/script";
import { parseDocument } from "../json/document";
import { InputError } from "../json/input-error";
import { LIMITS } from "../json/limits";
import { didYouMean, joinWords, nearest, quote } from "../json/wording";
import { checkDocument } from "../rules/document";
import { examine } from "../rules/document/subject";
import { Unreadable, attempt, readText } from "../workspace/files";
import { resolveWritten } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { firstError } from "./scenario";

export const SCRIPT_PREFIX = "script:";

function loadScript({ files }: Workspace, file: string): AgentChoice {
  const text = attempt(() => readText(files, file, LIMITS.episodeBytes));
  if (text instanceof Unreadable) throw new InputError(`The script ${file} ${text.message}.`);
  const document = parseDocument(text);
  const error = firstError(document, checkDocument(examine(document, scriptFormat)).all);
  if (error) throw new InputError(`The script ${file} has an error on ${error}`);
  const script = document.value as Script;
  const agent = scriptAgent(script);
  return {
    name: SCRIPT_PREFIX + (script.name ?? basename(file)),
    description: script.description ?? "Answers as written",
    agentFor: () => agent,
  };
}

/** The agent that a user means by `name`. A script's path is relative to `folder`. */
export function resolveAgent(workspace: Workspace, name: string, folder: string): AgentChoice {
  if (name.startsWith(SCRIPT_PREFIX))
    return loadScript(workspace, resolveWritten(folder, name.slice(SCRIPT_PREFIX.length)));
  const choice = BUILT_IN_AGENTS.find((each) => each.name === name);
  if (choice) return choice;
  const names = BUILT_IN_AGENTS.map((each) => each.name);
  throw new InputError(
    `${quote(name)} is not an agent.${didYouMean(nearest(name, names)) || ` Choose ${joinWords([...names, `${SCRIPT_PREFIX}<file>`], "or")}.`}`,
  );
}
