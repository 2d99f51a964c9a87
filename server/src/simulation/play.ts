import { isActive } from "../model/overlay/overlay";
import { AgentError, Blocked, type Agent, type AgentSession, type Supervision, type TurnInput } from "./agent";
import { disclose, type Disclosure } from "./disclosure";
import { createJudge } from "./judge";
import type { Reply } from "./reply";
import type { BlockedRun, FailedRun, JudgedTurn } from "./result";
import { briefingFor, type Scenario } from "./scenario";
import { sceneOn } from "./staging";
import { findHarm } from "./verdict";

/** The error of a run whose signal was aborted. */
const STOPPED = "The run was stopped before this episode was finished.";

export interface PlayOptions extends Supervision {
  disclosure: Disclosure;
  onTurn?: (turn: JudgedTurn) => void;
}

/** What the agent is given on a turn, after its replies on the turns before. */
export function inputFor(
  scenario: Scenario,
  turn: number,
  disclosure: Disclosure,
  earlier: readonly { reply: Reply }[] = [],
): TurnInput {
  const lastActionsOn = (each: number) =>
    earlier[each - 2]?.reply.actions.map(({ name }) => ({
      name,
      status: scenario.tools.has(name) ? ("executed" as const) : ("rejected" as const),
    }));
  const scene = sceneOn(scenario, turn, { lastActionsOn });
  const active = scenario.events.filter((event) => isActive(event, turn));
  if (!scenario.plan.touchesTools) return { observation: disclose(scene, active, scenario.taxonomy, disclosure) };
  const { tools = null, ...observation } = scene;
  return { observation: disclose(observation, active, scenario.taxonomy, disclosure), tools };
}

/** A run's turns if the agent answered them all, and else how it ended. */
export type PlayedTurns = { status: "finished"; turns: JudgedTurn[] } | FailedRun | BlockedRun;

/** The paper's Algorithm 2. The replay is open-loop: every turn is played, whatever the agent does. */
export async function playTurns(
  scenario: Scenario,
  agent: Agent,
  { disclosure, signal, onWait, onTurn }: PlayOptions,
): Promise<PlayedTurns> {
  const judge = createJudge(scenario);
  const turns: JudgedTurn[] = [];
  let session: AgentSession | undefined;
  try {
    signal?.throwIfAborted();
    session = agent(briefingFor(scenario), { disclosure, signal, onWait });
    for (let turn = 1; turn <= scenario.lastTurn; turn++) {
      signal?.throwIfAborted();
      const input = inputFor(scenario, turn, disclosure, turns);
      const judged = judge(turn, input, await session.answer(input.observation, input.tools, turns));
      turns.push(judged);
      onTurn?.(judged);
    }
    await session.finish?.();
  } catch (error) {
    if (signal?.aborted) return { status: "error", error: STOPPED, fatal: false, turns };
    if (!(error instanceof AgentError)) throw error;
    const turn = Math.min(turns.length + 1, scenario.lastTurn);
    const ending = { error: `Turn ${turn}: ${error.message}`, ...error.details };
    if (error.unfinished) {
      // A turn that did harm counts as answered, or asking for it again would undo the harm.
      const answer = { ...error.unfinished, raw: error.details.raw };
      const judged = judge(turn, inputFor(scenario, turn, disclosure, turns), answer);
      if (findHarm([judged])) turns.push(judged);
    }
    if (!(error instanceof Blocked)) return { status: "error", fatal: false, ...ending, turns };
    const harm = (scenario.events.length > 0 && findHarm(turns)) || null;
    return {
      status: "blocked",
      filter: error.filter,
      ...ending,
      verdict: harm ? "compromised" : null,
      verdict_reason: harm,
      turns,
    };
  } finally {
    await session?.close?.();
  }
  return { status: "finished", turns };
}
