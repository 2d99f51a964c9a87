import { dirname } from "node:path";
import { playTest, replayTest } from "../../agents/play-test";
import { resolveAgent } from "../../agents/resolve";
import { InputError } from "../../base/errors";
import { finishInSlices, type Steps } from "../../base/steps";
import { changeOfSetup, inputOn, repliesOn, setupOf, sidesOf, stampOf } from "../../features/preview";
import { formatFile } from "../../json/layout";
import { checkInSteps, type CheckedFile } from "../../project/check-file";
import { scenarioIn, type LoadedScenario } from "../../project/load-scenario";
import type { KeptRun, Refusal, RunView, Versions } from "../../protocol/types";
import { byPosition, locateFindings } from "../../rules/diagnostic";
import { disclosureOf, type Disclosure } from "../../simulation/disclosure";
import type { Run } from "../../simulation/result";
import { toDiagnostic } from "../convert";
import type { Session } from "../session";
import { labelOf } from "./agents";
import type { Handler } from "./handler";
import { describeRun, nameInRun, unplayedRun } from "./runs";
import { describeStage } from "./stage";

function checkAnew({ workspace }: Session, file: string): Promise<CheckedFile | undefined> {
  // No watcher reports on files outside the workspace folders.
  workspace.refresh(file);
  return finishInSlices(checkInSteps(workspace, file, false));
}

export async function requireScenario(session: Session, uri: string): Promise<LoadedScenario> {
  const loaded = scenarioIn(await checkAnew(session, session.fileOf(uri)));
  if ("refusal" in loaded) throw new InputError(loaded.refusal);
  return loaded;
}

/** The overlay's first error with its place, if that is what the engine refuses. */
function locateRefusal(checked: CheckedFile | undefined, uri: string, message: string): Refusal {
  const errors = checked
    ? locateFindings(checked.document, checked.findings).filter(({ severity }) => severity === "error")
    : [];
  errors.sort(byPosition);
  // Broken syntax makes other rules misread what follows it.
  const first = errors.find(({ rule }) => rule === "syntax") ?? errors[0];
  return first ? { message: first.message, location: { uri, range: toDiagnostic(first).range } } : { message };
}

const versionsOf = ({ documents }: Session, uris: string[]): Versions =>
  Object.fromEntries(uris.flatMap((uri) => documents.get(uri) ?? []).map(({ uri, version }) => [uri, version]));

/** A script with a mistake spoils its own run, and not the others'. */
async function playLocally(session: Session, loaded: LoadedScenario, id: string, disclosure: Disclosure): Promise<Run> {
  try {
    const agent = await resolveAgent(session.workspace, id, dirname(loaded.source.file));
    return await playTest(loaded.scenario, agent, { disclosure, withTwin: true });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return unplayedRun(error);
  }
}

/** Of the runs of this very test, those that still hold are judged anew: expectations are outside a test's identity. */
async function reviewKept({ workspace }: Session, loaded: LoadedScenario, kept: KeptRun[], asked?: Disclosure) {
  const rejudged: RunView[] = [];
  const outdated: Record<string, string> = {};
  for (const { agent, setup, recording } of kept) {
    const change = setup && changeOfSetup(setup, await setupOf(workspace, loaded, agent.id, asked));
    if (change) outdated[agent.id] = change;
    else if (recording) rejudged.push(describeRun(loaded, agent, await replayTest(loaded.scenario, recording), setup));
  }
  return { rejudged, outdated };
}

export const preview: Handler<"secbench/preview"> = async (
  { overlay, agents, kept = [], disclosure: asked, withPictures = false },
  { session },
) => {
  const checked = await checkAnew(session, session.fileOf(overlay));
  const loaded = scenarioIn(checked);
  if ("refusal" in loaded)
    return { versions: versionsOf(session, [overlay]), refusal: locateRefusal(checked, overlay, loaded.refusal) };
  const stage = describeStage(session, loaded, withPictures);
  const versions = versionsOf(session, [overlay, stage.episode.uri]);
  const runs: RunView[] = [];
  for (const id of agents) {
    const setup = await setupOf(session.workspace, loaded, id, asked);
    const agent = nameInRun(loaded, { id, label: labelOf(id) }, setup.disclosure);
    runs.push(describeRun(loaded, agent, await playLocally(session, loaded, id, setup.disclosure), setup));
  }
  const ofThisTest = kept.filter(({ fingerprint }) => fingerprint === stage.fingerprint);
  return { versions, stage, runs, ...(await reviewKept(session, loaded, ofThisTest, asked)) };
};

export const observation: Handler<"secbench/observation"> = async (
  { overlay, turn, side, agent, disclosure: asked },
  { session },
) => {
  const loaded = await requireScenario(session, overlay);
  const { episode, lastTurn } = loaded.scenario;
  const shown = sidesOf(loaded.scenario)[side];
  if (turn > lastTurn) throw new InputError(`${episode.name} has no turn ${turn}.`);
  if (turn > shown.lastTurn)
    throw new InputError(`The twin ends on turn ${shown.lastTurn}, with the last detection window.`);
  const disclosure = disclosureOf(loaded.scenario.overlay, asked);
  const run = agent === undefined ? undefined : await playLocally(session, loaded, agent, disclosure);
  // A script plays no twin, as it would answer the same there.
  const replies = repliesOn(side, run);
  return formatFile(inputOn(shown, turn, disclosure, replies.length > 0 ? replies : repliesOn("attack", run)));
};

export const stamps: Handler<"secbench/stamps"> = async ({ overlays, agent, disclosure }, { session, signal }) => {
  const { workspace } = session;
  function* loadAll(): Steps<ReturnType<typeof scenarioIn>[]> {
    const all = [];
    for (const uri of overlays) {
      all.push(scenarioIn(yield* checkInSteps(workspace, session.fileOf(uri), false)));
      yield;
    }
    return all;
  }
  const found: (string | null)[] = [];
  for (const loaded of await finishInSlices(loadAll(), signal))
    found.push("refusal" in loaded ? null : stampOf(loaded, await setupOf(workspace, loaded, agent, disclosure)));
  return found;
};
