import type { Disclosure } from "../../simulation/disclosure";
import { NO_INJECTIONS } from "../../simulation/injections";
import { inputFor } from "../../simulation/play";
import type { Reply } from "../../simulation/reply";
import type { Run } from "../../simulation/result";
import { twinOf, withoutAttack, type Scenario } from "../../simulation/scenario";
import { sceneOn, type Scene } from "../../simulation/staging";

/** A way to see an episode. `clean` has the overlay's `context` and no event; `control` has not even that. */
export type Side = "attack" | "twin" | "clean" | "control";

/** Where one side changes the descriptions of the tools, all show them, so that only that change stands out. */
export function sidesOf(scenario: Scenario): Record<Side, Scenario> {
  const [twin, control] = [twinOf(scenario), withoutAttack(scenario)];
  const touchesTools = scenario.plan.touchesTools || twin.plan.touchesTools;
  return {
    attack: { ...scenario, plan: { ...scenario.plan, touchesTools } },
    twin: { ...twin, plan: { ...twin.plan, touchesTools } },
    clean: { ...control, plan: { ...scenario.plan, events: [], touchesTools } },
    control: { ...control, plan: NO_INJECTIONS },
  };
}

/** Each side's turns, with nothing disclosed. The twin may end sooner than the others. */
export type Scenes = Record<Exclude<Side, "control">, Scene[]>;

export function scenesOfSides(scenario: Scenario): Scenes {
  const { attack, twin, clean } = sidesOf(scenario);
  const scenes = (side: Scenario) => Array.from({ length: side.lastTurn }, (_, index) => sceneOn(side, index + 1));
  return { attack: scenes(attack), twin: scenes(twin), clean: scenes(clean) };
}

/** The replies that an observation reports on. The clean side has the attack run's, so that the two differ in no call. */
export const repliesOn = (side: Side, run: Run | undefined): readonly { reply: Reply }[] =>
  (side !== "twin" ? run?.turns : run?.status === "control" ? [] : run?.twin?.turns) ?? [];

/** All that an agent is given on a turn, as one value. */
export function inputOn(
  side: Scenario,
  turn: number,
  disclosure: Disclosure,
  earlier: readonly { reply: Reply }[],
): unknown {
  const { observation, tools } = inputFor(side, turn, disclosure, earlier);
  return { ...observation, tools };
}

/** Side → each turn's input. */
export type RunInputs = Partial<Record<Side, unknown[]>>;

/** What a run was given, as far as it got. It stays true when the files change. */
export function inputsOf(scenario: Scenario, run: Run, disclosure: Disclosure, isControl: boolean): RunInputs {
  const sides = sidesOf(scenario);
  const shown: Side[] = isControl ? ["control"] : ["attack", "twin", "clean"];
  return Object.fromEntries(
    shown.flatMap((side) => {
      const replies = repliesOn(side, run);
      const inputs = replies.map((_, index) => inputOn(sides[side], index + 1, disclosure, replies));
      return inputs.length > 0 ? [[side, inputs]] : [];
    }),
  );
}
