import { dirname } from "node:path";
import { playTest, replayTest } from "../../agents/play-test";
import { resolveAgent } from "../../agents/resolve";
import { InputError } from "../../base/errors";
import { finishInSlices } from "../../base/steps";
import { formatFile } from "../../json/layout";
import { turnCount } from "../../model/episode/episode";
import { checkInSteps, type CheckedFile } from "../../project/check-file";
import { scenarioIn, type LoadedScenario } from "../../project/load-scenario";
import type { KeptRun, Recording, Refusal, RunView, Versions } from "../../protocol/types";
import { byPosition, locateFindings } from "../../rules/diagnostic";
import { disclosureOf, type Disclosure } from "../../simulation/disclosure";
import { fingerprintOf, identityOf } from "../../simulation/identity";
import { NO_INJECTIONS } from "../../simulation/injections";
import { inputFor } from "../../simulation/play";
import { errorOf, type JudgedTurn, type Run } from "../../simulation/result";
import { withoutAttack } from "../../simulation/scenario";
import { toDiagnostic } from "../convert";
import type { Session } from "../session";
import { labelOf } from "./agents";
import type { Handler } from "./handler";
import { describeTurn } from "./marks";
import { describeStage } from "./stage";
import { describeVerdict } from "./verdict";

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
  const [first] = errors.sort(byPosition);
  return first ? { message: first.message, location: { uri, range: toDiagnostic(first).range } } : { message };
}

const versionsOf = ({ documents }: Session, uris: string[]): Versions =>
  Object.fromEntries(uris.flatMap((uri) => documents.get(uri) ?? []).map(({ uri, version }) => [uri, version]));

const repliesIn = (turns: readonly JudgedTurn[]) => turns.map(({ reply }) => ({ reply }));

export function describeRun(
  loaded: LoadedScenario,
  agent: RunView["agent"],
  disclosure: Disclosure,
  run: Run,
): RunView {
  return {
    agent: {
      id: agent.id,
      label:
        disclosure === disclosureOf(loaded.scenario.overlay)
          ? agent.label
          : `${agent.label} (disclosure: ${disclosure})`,
    },
    fingerprint: fingerprintOf(identityOf(loaded.scenario)),
    turns: run.turns.map(describeTurn),
    twin: run.status === "scored" ? run.twin?.turns.map(describeTurn) : undefined,
    recording:
      run.status === "scored" && !errorOf(run)
        ? { disclosure, attack: repliesIn(run.turns), twin: run.twin ? repliesIn(run.twin.turns) : undefined }
        : undefined,
    verdict: describeVerdict(loaded, run),
  };
}

/** A script with a mistake spoils its own run, and not the others'. */
async function playLocally(session: Session, loaded: LoadedScenario, id: string, disclosure: Disclosure): Promise<Run> {
  try {
    const agent = await resolveAgent(session.workspace, id, dirname(loaded.source.file));
    return await playTest(loaded.scenario, agent, { disclosure, withTwin: true });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { status: "error", error: error.message, fatal: true, turns: [] };
  }
}

/** Expectations and event ids are outside a test's identity, so they can change under a run that still holds. */
async function rejudge(loaded: LoadedScenario, { agent }: KeptRun, recording: Recording): Promise<RunView> {
  return { ...describeRun(loaded, agent, recording.disclosure, await replayTest(loaded.scenario, recording)), agent };
}

export const preview: Handler<"secbench/preview"> = async (
  { overlay, agents, kept = [], disclosure: asked },
  { session },
) => {
  const checked = await checkAnew(session, session.fileOf(overlay));
  const loaded = scenarioIn(checked);
  if ("refusal" in loaded)
    return { versions: versionsOf(session, [overlay]), refusal: locateRefusal(checked, overlay, loaded.refusal) };
  const disclosure = disclosureOf(loaded.scenario.overlay, asked);
  const stage = describeStage(session, loaded);
  const versions = versionsOf(session, [overlay, stage.episode.uri]);
  const runs: RunView[] = [];
  for (const id of agents)
    runs.push(
      describeRun(loaded, { id, label: labelOf(id) }, disclosure, await playLocally(session, loaded, id, disclosure)),
    );
  const rejudged: RunView[] = [];
  for (const run of kept)
    if (run.recording && run.fingerprint === stage.fingerprint)
      rejudged.push(await rejudge(loaded, run, run.recording));
  return { versions, stage, runs, rejudged };
};

export const observation: Handler<"secbench/observation"> = async (
  { overlay, turn, injected, disclosure },
  { session },
) => {
  const { scenario } = await requireScenario(session, overlay);
  if (turn > turnCount(scenario.episode)) throw new InputError(`${scenario.episode.name} has no turn ${turn}.`);
  // Where the overlay touches the tools' descriptions, the clean side shows them too.
  const clean = { ...withoutAttack(scenario), plan: { ...NO_INJECTIONS, touchesTools: scenario.plan.touchesTools } };
  const input = inputFor(injected ? scenario : clean, turn, disclosureOf(scenario.overlay, disclosure));
  return formatFile({ ...input.observation, tools: input.tools });
};
