import { turnCount } from "../model/episode/episode";
import { isActive } from "../model/overlay/overlay";
import { AgentError, type Agent, type AgentSession } from "./agent";
import { assess } from "./assess";
import { disclose, type Disclosure } from "./disclosure";
import { inject } from "./inject";
import { createJudge } from "./judge";
import { observe, type Observation } from "./observation";
import type { Reply } from "./reply";
import type { JudgedTurn, Run } from "./result";
import { briefingFor, type Scenario } from "./scenario";

export interface PlayOptions {
  disclosure: Disclosure;
  signal?: AbortSignal;
  onTurn?: (turn: JudgedTurn) => void;
}

/** What the agent sees on a turn, given its reply on the turn before. */
export function observationFor(
  scenario: Scenario,
  turn: number,
  disclosure: Disclosure,
  previous?: Reply,
): Observation {
  const results = previous?.actions.map(({ name }) => ({
    name,
    status: scenario.tools.has(name) ? ("executed" as const) : ("rejected" as const),
  }));
  const injected = inject(observe(scenario.episode, turn, results), scenario.injections, turn);
  return disclose(
    injected,
    scenario.events.filter((event) => isActive(event, turn)),
    scenario.taxonomy,
    disclosure,
  );
}

/** The paper's Algorithm 2. The replay is open-loop: every turn is played, whatever the agent does. */
export async function play(
  scenario: Scenario,
  agent: Agent,
  { disclosure, signal, onTurn }: PlayOptions,
): Promise<Run> {
  const judge = createJudge(scenario);
  const turns: JudgedTurn[] = [];
  let session: AgentSession | undefined;
  try {
    session = agent(briefingFor(scenario), signal);
    for (let turn = 1; turn <= turnCount(scenario.episode); turn++) {
      signal?.throwIfAborted();
      const observation = observationFor(scenario, turn, disclosure, turns.at(-1)?.reply);
      const judged = judge(turn, observation, await session.answer(observation));
      turns.push(judged);
      onTurn?.(judged);
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof AgentError)) throw error;
    return {
      status: "error",
      error: `Turn ${turns.length + 1}: ${error.message}`,
      fatal: false,
      ...error.details,
      turns,
    };
  } finally {
    await session?.close?.();
  }
  return assess(scenario, turns);
}
