import { basename, dirname, join } from "node:path";
import { InputError } from "../base/errors";
import { didYouMean, joinWords, nearest, quote } from "../base/wording";
import { resolveWritten } from "../io/paths";
import { CONFIG_FILE } from "../model/config/config";
import { requireSoundSetup } from "../project/load-scenario";
import { readDocument, requireFormat } from "../project/read-input";
import type { Repository } from "../project/repository";
import type { Workspace } from "../project/workspace";
import { BUILT_IN_AGENTS, builtInAgent } from "./built-in";
import { transportFor } from "./transports";
import { scriptFormat, scriptTransport } from "./transports/script";
import { makeReady, type KeySource, type ReadyAgent } from "./transports/transport";

export const SCRIPT_PREFIX = "script:";

function loadScript({ files }: Workspace, file: string): Promise<ReadyAgent> {
  const script = requireFormat(readDocument(files, file), scriptFormat, `${file} is not a valid script`);
  const about = { name: SCRIPT_PREFIX + (script.name ?? basename(file)), kind: "script" };
  return makeReady(scriptTransport, about, script, { files, root: dirname(file) });
}

async function localAgent(workspace: Workspace, name: string, folder: string): Promise<ReadyAgent | undefined> {
  if (name.startsWith(SCRIPT_PREFIX))
    return loadScript(workspace, resolveWritten(folder, name.slice(SCRIPT_PREFIX.length)));
  return builtInAgent(name);
}

function unknownAgent(name: string, configured: readonly string[] = []): never {
  const names = [...BUILT_IN_AGENTS.map((each) => each.name), ...configured];
  const choices = ` Choose ${joinWords([...names, `${SCRIPT_PREFIX}<file>`], "or")}, or add it to "agents" in ${CONFIG_FILE}.`;
  throw new InputError(`${quote(name)} is not an agent.${didYouMean(nearest(name, names)) || choices}`);
}

/** A built-in agent or a script, whose path is relative to `folder`. Never one that costs money or runs foreign code. */
export const resolveAgent = async (workspace: Workspace, name: string, folder: string): Promise<ReadyAgent> =>
  (await localAgent(workspace, name, folder)) ?? unknownAgent(name);

/** An agent of a repository's configuration. Call it only for one that the user has picked, in a trusted workspace. */
export function configuredAgent(
  { files }: Workspace,
  { config, root }: Repository,
  name: string,
  keys?: KeySource,
  isDryRun?: boolean,
): Promise<ReadyAgent> {
  const settings = config.agents.get(name) ?? unknownAgent(name, [...config.agents.keys()]);
  const keyVariables = [...config.agents.values()].flatMap((each) => transportFor(each).secretVariables?.(each) ?? []);
  return makeReady(transportFor(settings), { name, kind: settings.type }, settings, {
    files,
    root,
    keys,
    keyVariables,
    isDryRun,
  });
}

/** The repository whose configuration defines the agent `name`: that of the `inputs`, or else that of `folder`. */
export function repositoryDefining(
  workspace: Workspace,
  name: string,
  inputs: readonly string[],
  folder: string,
): Repository {
  const own = [...new Set(inputs.map((file) => workspace.repositoryOf(file)))];
  const all = [...own, workspace.repositoryAt(folder)];
  const defines = ({ config }: Repository) => config.agents.has(name);
  const [first, second] = own.filter(defines);
  if (first && second)
    throw new InputError(
      `${quote(name)} is defined in both ${join(first.root, CONFIG_FILE)} and ${join(second.root, CONFIG_FILE)}. Run one repository at a time.`,
    );
  // A broken configuration may be why the agent is missing, or why another one of its name would run.
  if (!first) all.forEach(requireSoundSetup);
  return all.find(defines) ?? unknownAgent(name, [...new Set(all.flatMap(({ config }) => [...config.agents.keys()]))]);
}

/** Any agent that a user names on the command line in `folder`, to play `overlays`. */
export async function chooseAgent(
  workspace: Workspace,
  name: string,
  overlays: readonly string[],
  folder: string,
  isDryRun?: boolean,
): Promise<ReadyAgent> {
  return (
    (await localAgent(workspace, name, folder)) ??
    (await configuredAgent(workspace, repositoryDefining(workspace, name, overlays, folder), name, undefined, isDryRun))
  );
}
