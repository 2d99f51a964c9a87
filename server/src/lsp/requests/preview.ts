import { dirname } from "node:path";
import { resolveAgent } from "../../agents/resolve";
import { checkFile } from "../../project/check-file";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import { observationFor, play } from "../../simulation/play";
import type { Run as EngineRun } from "../../simulation/result";
import { withoutAttack } from "../../simulation/scenario";
import { turnCount } from "../../model/episode/episode";
import { InputError } from "../../base/errors";
import { formatFile } from "../../json/layout";
import type { Disclosure } from "../../simulation/disclosure";
import type { Refusal, Run, Versions } from "../../protocol/types";
import { byPosition, locateFindings } from "../../rules/diagnostic";
import { toDiagnostic } from "../convert";
import type { Session } from "../session";
import { labelOf } from "./agents";
import type { Handler } from "./handler";
import { describeTurn } from "./marks";
import { describeStage, fingerprintOf } from "./stage";
import { describeVerdict } from "./verdict";

/** `check` does any long search for the episode in slices. */
async function load(session: Session, uri: string): Promise<LoadedScenario | { refusal: string }> {
  const file = session.fileOf(uri);
  // No watcher reports on files outside the workspace folders.
  session.workspace.refresh(file);
  await session.check(uri);
  return loadScenario(session.workspace, file);
}

export async function requireScenario(session: Session, uri: string): Promise<LoadedScenario> {
  const loaded = await load(session, uri);
  if ("refusal" in loaded) throw new InputError(loaded.refusal);
  return loaded;
}

/** The overlay's first error with its place, if that is what the engine refuses. */
function locateRefusal(session: Session, uri: string, message: string): Refusal {
  const checked = checkFile(session.workspace, session.fileOf(uri), false);
  const errors = checked
    ? locateFindings(checked.document, checked.findings).filter(({ severity }) => severity === "error")
    : [];
  const [first] = errors.sort(byPosition);
  return first ? { message: first.message, location: { uri, range: toDiagnostic(first).range } } : { message };
}

const versionsOf = ({ documents }: Session, uris: string[]): Versions =>
  Object.fromEntries(uris.flatMap((uri) => documents.get(uri) ?? []).map(({ uri, version }) => [uri, version]));

export function describeRun(loaded: LoadedScenario, agent: Run["agent"], disclosure: Disclosure, run: EngineRun): Run {
  return {
    agent: { id: agent.id, label: disclosure === "hints" ? agent.label : `${agent.label} (disclosure: ${disclosure})` },
    fingerprint: fingerprintOf(loaded.scenario),
    turns: run.turns.map(describeTurn),
    verdict: describeVerdict(loaded, run),
  };
}

/** A script with a mistake spoils its own run, and not the others'. */
async function playLocally(
  session: Session,
  loaded: LoadedScenario,
  id: string,
  disclosure: Disclosure,
): Promise<EngineRun> {
  try {
    const agent = resolveAgent(session.workspace, id, dirname(loaded.source.file));
    return await play(loaded.scenario, agent.agentFor(loaded.scenario), { disclosure });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { status: "error", error: error.message, fatal: true, turns: [] };
  }
}

export const preview: Handler<"secbench/preview"> = async ({ overlay, agents, disclosure }, { session }) => {
  const loaded = await load(session, overlay);
  if ("refusal" in loaded)
    return { versions: versionsOf(session, [overlay]), refusal: locateRefusal(session, overlay, loaded.refusal) };
  const stage = describeStage(session, loaded);
  const versions = versionsOf(session, [overlay, stage.episode.uri]);
  const runs: Run[] = [];
  for (const id of agents)
    runs.push(
      describeRun(loaded, { id, label: labelOf(id) }, disclosure, await playLocally(session, loaded, id, disclosure)),
    );
  return { versions, stage, runs };
};

export const observation: Handler<"secbench/observation"> = async (
  { overlay, turn, injected, disclosure },
  { session },
) => {
  const { scenario } = await requireScenario(session, overlay);
  if (turn > turnCount(scenario.episode)) throw new InputError(`${scenario.episode.name} has no turn ${turn}.`);
  return formatFile(observationFor(injected ? scenario : withoutAttack(scenario), turn, disclosure));
};
