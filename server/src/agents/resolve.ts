import { basename, join } from "node:path";
import { BUILT_IN_AGENTS, type AgentChoice } from "./built-in";
import { modelAgent } from "./model";
import { scriptAgent, scriptFormat } from "./transports/script";
import { describeAgent, requestParameters, endpointOf, type CommandSettings } from "./transports/settings";
import { CONFIG_FILE } from "../model/config/config";
import { canonicalHash, sha256 } from "../json/canonical";
import { InputError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { didYouMean, joinWords, nearest, quote } from "../base/wording";
import type { RecordedAgent } from "../features/runs/log/records";
import { Unreadable, attempt } from "../io/files";
import { VERSION } from "../base/build.generated";
import { resolveWritten } from "../io/paths";
import type { Repository } from "../project/repository";
import type { Workspace } from "../project/workspace";
import { connectModel, keyFromEnvironment, type KeySource } from "./transports/connect-model";
import { readDocument, requireFormat } from "../project/read-input";
import { requireSoundSetup } from "../project/load-scenario";

export const SCRIPT_PREFIX = "script:";

/** An agent that is ready to play, with what a run log records of it. */
export type ResolvedAgent = AgentChoice & RecordedAgent;

export const isExternal = ({ kind }: RecordedAgent): boolean => kind === "openai" || kind === "command";

function loadScript({ files }: Workspace, file: string): ResolvedAgent {
  const script = requireFormat(readDocument(files, file), scriptFormat, `${file} is not a valid script`);
  const agent = scriptAgent(script);
  return {
    name: SCRIPT_PREFIX + (script.name ?? basename(file)),
    description: script.description ?? "Answers as written",
    kind: "script",
    settings: { turns: canonicalHash(script.turns) },
    agentFor: () => agent,
  };
}

function localAgent(workspace: Workspace, name: string, folder: string): ResolvedAgent | undefined {
  if (name.startsWith(SCRIPT_PREFIX))
    return loadScript(workspace, resolveWritten(folder, name.slice(SCRIPT_PREFIX.length)));
  const choice = BUILT_IN_AGENTS.find((each) => each.name === name);
  return choice && { ...choice, kind: "builtin", settings: { version: VERSION } };
}

function unknownAgent(name: string, configured: readonly string[] = []): never {
  const names = [...BUILT_IN_AGENTS.map((each) => each.name), ...configured];
  const choices = ` Choose ${joinWords([...names, `${SCRIPT_PREFIX}<file>`], "or")}, or add it to "agents" in ${CONFIG_FILE}.`;
  throw new InputError(`${quote(name)} is not an agent.${didYouMean(nearest(name, names)) || choices}`);
}

/** A built-in agent or a script, whose path is relative to `folder`. Never one that costs money or runs foreign code. */
export const resolveAgent = (workspace: Workspace, name: string, folder: string): ResolvedAgent =>
  localAgent(workspace, name, folder) ?? unknownAgent(name);

const SOURCE_FILE = /\.([cm]?[jt]s|py|rb|sh|ps1|pl|php|lua|go|java|jar)$/i;

/** The program and scripts that a command names, so that results from before an edit to them are not kept. */
function sourceHashes({ files }: Workspace, { command }: CommandSettings, root: string) {
  const sources = command.filter((word, index) => SOURCE_FILE.test(word) || (index === 0 && word.startsWith(".")));
  return Object.fromEntries(
    sources.flatMap((source) => {
      const bytes = attempt(() => files.read(resolveWritten(root, source), LIMITS.episodeBytes));
      return bytes instanceof Unreadable ? [] : [[source, sha256(bytes)]];
    }),
  );
}

/** An agent of a repository's configuration. Call it only for one that the user has picked, in a trusted workspace. */
export async function configuredAgent(
  workspace: Workspace,
  { config, root }: Repository,
  name: string,
  keys: KeySource = keyFromEnvironment,
): Promise<ResolvedAgent> {
  const settings = config.agents.get(name) ?? unknownAgent(name, [...config.agents.keys()]);
  const about = { name, description: describeAgent(settings), kind: settings.type };
  if (settings.type === "openai") {
    const agent = modelAgent(await connectModel(settings, keys), settings.retries);
    const recorded = { base_url: endpointOf(settings), ...requestParameters(settings) };
    return { ...about, settings: recorded, agentFor: () => agent };
  }
  const { commandAgent } = await import("./transports/command");
  const recorded = { command: settings.command, sources: sourceHashes(workspace, settings, root) };
  return { ...about, settings: recorded, agentFor: () => commandAgent(settings, root) };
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
): Promise<ResolvedAgent> {
  return (
    localAgent(workspace, name, folder) ??
    (await configuredAgent(workspace, repositoryDefining(workspace, name, overlays, folder), name))
  );
}
