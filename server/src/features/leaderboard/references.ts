import { setImmediate } from "node:timers/promises";
import { BUILT_IN_AGENTS } from "../../agents/built-in";
import { sha256 } from "../../base/hash";
import { loadScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { fingerprintOf, identityOf } from "../../simulation/identity";
import { play } from "../../simulation/play";
import { withoutAttack, type Scenario } from "../../simulation/scenario";
import { findRecordedOverlay } from "../runs";
import { REFERENCES, ROLES, type Field, type ReferenceRole } from "./field";
import { scoredOf, type Plays } from "./measures";
import { openRoles } from "./standings";

type Frames = Map<string, Record<ReferenceRole, Plays>>;

async function playReference(role: ReferenceRole, attacked: Scenario, withControl: boolean): Promise<Plays> {
  const choice = BUILT_IN_AGENTS.find(({ name }) => name === REFERENCES[role]);
  if (!choice) throw new Error(`${REFERENCES[role]} is not a built-in agent`);
  const plays: Plays = { scored: [], controls: [] };
  for (const scenario of withControl ? [attacked, withoutAttack(attacked)] : [attacked]) {
    const run = await play(scenario, choice.agentFor(scenario), { disclosure: "none" });
    if (run.status === "scored") plays.scored.push(scoredOf(run, () => run.turns));
    if (run.status === "control") plays.controls.push(run.false_alarms);
  }
  return plays;
}

/** Plays both references on each wanted overlay whose files are still as they were when it was recorded. */
async function playFrames(
  workspace: Workspace,
  field: Field,
  wanted: Set<string>,
  withControl: boolean,
  signal?: AbortSignal,
): Promise<Frames> {
  const frames: Frames = new Map();
  // There are few different results. Sharing them keeps the cache entry small, and quick to read.
  const distinct = new Map<string, Plays>();
  const shared = (plays: Plays) => {
    const text = JSON.stringify(plays);
    if (!distinct.has(text)) distinct.set(text, plays);
    return distinct.get(text) ?? plays;
  };
  for (const run of field.ranked.flatMap(({ runs }) => runs)) {
    const plan = new Map(run.header.plan.map((planned) => [planned.id, planned]));
    for (const result of run.results) {
      const [key, planned] = [result.facts && fingerprintOf(result.facts.hashes), plan.get(result.id)];
      if (!key || !planned || !wanted.has(key) || frames.has(key)) continue;
      plan.delete(result.id);
      await setImmediate(undefined, { signal });
      const file = findRecordedOverlay(workspace, run.file, planned);
      const loaded = file === undefined ? undefined : loadScenario(workspace, file);
      if (!loaded || "refusal" in loaded || fingerprintOf(identityOf(loaded.scenario)) !== key) continue;
      frames.set(key, {
        floor: shared(await playReference("floor", loaded.scenario, withControl)),
        ceiling: shared(await playReference("ceiling", loaded.scenario, withControl)),
      });
    }
  }
  return frames;
}

/** Fills in the floor and the ceiling where no log holds them. */
export async function addReferences(workspace: Workspace, field: Field, signal?: AbortSignal): Promise<void> {
  const { overlays, references, ranked } = field;
  if (openRoles(field).every(({ unknown }) => unknown === 0)) return;
  const wanted = overlays.map(({ key }) => key).filter((key) => ROLES.some((role) => !references[role].has(key)));
  const withControl = ranked.some(({ runs }) => runs.some(({ header }) => header.control));

  const cacheKey = `references:${withControl}:${sha256(wanted.join())}`;
  let frames = workspace.cache.get(cacheKey) as Frames | undefined;
  if (!frames) {
    frames = await playFrames(workspace, field, new Set(wanted), withControl, signal);
    if (frames.size === wanted.length) workspace.cache.set(cacheKey, frames);
  }
  for (const [key, frame] of frames) for (const role of ROLES) references[role].set(key, frame[role]);
}
