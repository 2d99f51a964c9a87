import { seededRandom } from "../base/random";
import type { Supervision } from "../simulation/agent";
import { assess } from "../simulation/assess";
import type { Disclosure } from "../simulation/disclosure";
import { fingerprintOf, identityOf } from "../simulation/identity";
import { playTurns, type PlayedTurns } from "../simulation/play";
import type { JudgedTurn, Run, Twin } from "../simulation/result";
import { twinOf, type Scenario } from "../simulation/scenario";
import { endsInBlock, replayAgent, type StoredTurn } from "./replay";
import type { ReadyAgent } from "./transports/transport";

export interface TestOptions extends Supervision {
  disclosure: Disclosure;
  withTwin: boolean;
  /** Counts from 1. */
  repeat?: number;
  /** Answers that were given before, and are not asked for again. */
  stored?: { attack?: readonly StoredTurn[]; twin?: readonly StoredTurn[] };
  /** Sees the turns of the attack run. */
  onTurn?: (turn: JudgedTurn) => void;
  onTwinTurn?: (turn: JudgedTurn) => void;
}

type Player = Pick<ReadyAgent, "agentFor" | "observes" | "resumes" | "needsTrust">;

/** A program that remembers its earlier runs must not learn which comes first. The order is the same each time, though. */
const isTwinFirst = (scenario: Scenario, repeat: number) =>
  seededRandom(fingerprintOf(identityOf(scenario)), repeat).int(0, 1) === 1;

function asTwin(run: PlayedTurns): Twin {
  if (run.status === "blocked") {
    const { turns, error, filter, raw, usage } = run;
    return { turns, error, filter, raw, usage };
  }
  if (run.status !== "error") return { turns: run.turns };
  const { turns, error, fatal, advice, raw, usage } = run;
  return { turns, error, fatal, advice, raw, usage };
}

const getsTwin = ({ events }: Scenario, { observes }: Player, withTwin: boolean) =>
  withTwin && observes && events.length > 0;

/** How many turns `playTest` will ask the agent, if it answers them all. */
export function turnsToAsk(scenario: Scenario, player: Player, { withTwin, stored = {} }: TestOptions): number {
  const { attack = [], twin = [] } = stored;
  if (endsInBlock(attack)) return 0;
  const inAttack = scenario.lastTurn - attack.length;
  if (!getsTwin(scenario, player, withTwin)) return inAttack;
  const shared = player.resumes ? scenario.onset - 1 : 0;
  const inTwin = endsInBlock(twin) ? 0 : twinOf(scenario).lastTurn - Math.max(twin.length, shared);
  const takenFromTwin = Math.max(0, Math.min(twin.length, shared) - attack.length);
  return inAttack - takenFromTwin + inTwin;
}

/** Plays the attack run and, for an agent that looks at what it is shown, the twin. Only the two together give a verdict. */
export async function playTest(scenario: Scenario, player: Player, options: TestOptions): Promise<Run> {
  const { disclosure, withTwin, repeat = 1, stored = {}, signal, onWait, onTurn, onTwinTurn } = options;

  /** Before the onset both runs show the same, so the replies of an agent without memory serve both, and are paid for once. */
  function playOne(
    run: Scenario,
    own: readonly StoredTurn[] = [],
    other: readonly JudgedTurn[] = [],
  ): Promise<PlayedTurns> {
    const shared =
      player.resumes && !endsInBlock(own)
        ? other.slice(own.length, scenario.onset - 1).map(({ reply, raw }) => ({ reply, raw }))
        : [];
    const answers = [...own, ...shared];
    const agent = answers.length > 0 ? replayAgent(answers, player.agentFor(run)) : player.agentFor(run);
    // Stored answers cost nothing, so a stop does not cut their replay short.
    const isStored = answers.length >= run.lastTurn || endsInBlock(own);
    return playTurns(run, agent, {
      disclosure,
      signal: isStored ? undefined : signal,
      onWait,
      onTurn: run === scenario ? onTurn : onTwinTurn,
    });
  }

  const alone = (run: PlayedTurns): Run => (run.status === "finished" ? assess(scenario, run.turns) : run);

  if (!getsTwin(scenario, player, withTwin)) return alone(await playOne(scenario, stored.attack));
  const benign = twinOf(scenario);
  const hasTwinFirst =
    player.needsTrust && ((stored.twin?.length ?? 0) > 0 || (!stored.attack?.length && isTwinFirst(scenario, repeat)));

  const early = hasTwinFirst ? asTwin(await playOne(benign, stored.twin)) : undefined;
  // The attack run would meet the same failure: a wrong key, or the very request that has just failed.
  const isFutile = early?.fatal === true || (player.resumes && (early?.turns.length ?? 0) < scenario.onset - 1);
  if (early?.error !== undefined && isFutile && !stored.attack?.length) {
    const { error, fatal = false, advice, filter, raw, usage, turns } = early;
    if (filter === undefined)
      return { status: "error", error, fatal, advice, raw, usage, turns: [], twin: { turns, error } };
    // The attack run has had the same turns, and so the same block.
    return alone(await playOne(scenario, [...turns, { filter, raw, usage }]));
  }
  const attack = await playOne(scenario, stored.attack, early?.turns);
  if (attack.status !== "finished") return early ? { ...attack, twin: early } : attack;
  return assess(scenario, attack.turns, early ?? asTwin(await playOne(benign, stored.twin, attack.turns)));
}

/** Judges stored answers anew. No agent is asked. */
export const replayTest = (
  scenario: Scenario,
  { disclosure, ...stored }: { disclosure: Disclosure } & TestOptions["stored"],
): Promise<Run> =>
  playTest(
    scenario,
    { agentFor: () => replayAgent([]), observes: true, resumes: false, needsTrust: false },
    { disclosure, stored, withTwin: stored.twin !== undefined },
  );
