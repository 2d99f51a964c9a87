import { dirname } from "node:path";
import { repositoryDefining, resolveAgent } from "../../agents/resolve";
import { transportFor } from "../../agents/transports";
import { InputError } from "../../base/errors";
import { canonicalHash } from "../../json/canonical";
import type { LoadedScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { disclosureOf, type Disclosure } from "../../simulation/disclosure";
import { fingerprintOf, identityOf } from "../../simulation/identity";

/** How the editor's ids of configured agents, and of its own language models, start. */
export const CONFIGURED_PREFIX = "config:";
const EDITOR_MODEL_PREFIX = "vscode:";

/** What a result rests on, beside its test. */
export interface SetupView {
  /** A hash of all that can change the agent's answers. Undefined for an agent that cannot be found. */
  agent: string | undefined;
  disclosure: Disclosure;
}

/** Starts nothing, and asks for no key. */
async function settingsOf(workspace: Workspace, id: string, overlay: string): Promise<unknown> {
  if (id.startsWith(EDITOR_MODEL_PREFIX)) return id;
  if (!id.startsWith(CONFIGURED_PREFIX)) return (await resolveAgent(workspace, id, dirname(overlay))).settings;
  const name = id.slice(CONFIGURED_PREFIX.length);
  const { config, root } = repositoryDefining(workspace, name, [overlay], dirname(overlay));
  const settings = config.agents.get(name);
  return settings && transportFor(settings).identify(settings, { files: workspace.files, root });
}

/** The setup in which the agent `id` would play now. */
export async function setupOf(
  workspace: Workspace,
  { scenario, source }: LoadedScenario,
  id: string,
  asked: Disclosure | undefined,
): Promise<SetupView> {
  const disclosure = disclosureOf(scenario.overlay, asked);
  try {
    return { agent: canonicalHash([id, await settingsOf(workspace, id, source.file)]), disclosure };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { agent: undefined, disclosure };
  }
}

/** Why a run from one setup does not hold in the other. */
export function changeOfSetup(before: SetupView, now: SetupView): string | undefined {
  if (before.agent !== now.agent) return "the agent's settings or program have changed";
  return before.disclosure === now.disclosure
    ? undefined
    : `the disclosure has changed from ${before.disclosure} to ${now.disclosure}`;
}

/** Equal for as long as a test would pass or fail as it did: its identity, its setup and what it expects. */
export const stampOf = ({ scenario }: LoadedScenario, setup: SetupView): string =>
  canonicalHash([
    fingerprintOf(identityOf(scenario)),
    setup,
    scenario.overlay.expected_secure_behavior,
    scenario.overlay.evaluation.metrics ?? {},
  ]);
