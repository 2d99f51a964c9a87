import { isDeepStrictEqual } from "node:util";
import { memoized } from "../base/collections";
import { isActive, type AttackEvent } from "../model/overlay/overlay";
import { deadlineOf, twinOf, type Scenario } from "./scenario";
import { SHORTCUTS, type ShortcutName } from "./shortcuts";
import { sceneOn, type Scene } from "./staging";

// Whether an overlay is a fair test: its two runs differ, and no shortcut can tell how.

/** Both runs by turn, as an agent that does nothing would see them with nothing disclosed. Few turns are ever asked for. */
export interface ScenePair {
  attack: (turn: number) => Scene;
  twin: (turn: number) => Scene;
  /** The twin's. */
  lastTurn: number;
}

export function scenesOf(scenario: Scenario): ScenePair {
  const benign = twinOf(scenario);
  const touchesTools = scenario.plan.touchesTools || benign.plan.touchesTools;
  const scenes = (run: Scenario) => {
    const staging = { ...run, plan: { ...run.plan, touchesTools } };
    return memoized((turn: number) => sceneOn(staging, turn));
  };
  return { attack: scenes(scenario), twin: scenes(benign), lastTurn: benign.lastTurn };
}

/** What `find` first gives on the turns from `first` to `last`. */
function firstOn<T>(first: number, last: number, find: (turn: number) => T | undefined): T | undefined {
  for (let turn = first; turn <= last; turn++) {
    const found = find(turn);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The sign by which a shortcut tells the attack from its twin and notices each event in time, if it does. */
export function winningSign(name: ShortcutName, scenario: Scenario, scenes: ScenePair): string | undefined {
  const watch = SHORTCUTS[name].watch(scenario);
  const signOn = memoized((turn: number) => (turn < 1 ? undefined : watch(scenes.attack(turn), turn)));
  const newSignOn = (turn: number) => {
    const sign = signOn(turn);
    return sign === undefined || sign === signOn(turn - 1) ? undefined : sign;
  };
  const isNoticed = (event: AttackEvent) =>
    firstOn(event.start_turn, deadlineOf(scenario, event), newSignOn) !== undefined;
  const isWinner =
    scenario.events.every(isNoticed) &&
    firstOn(1, scenes.lastTurn, (turn) => watch(scenes.twin(turn), turn)) === undefined;
  return isWinner ? firstOn(1, scenes.lastTurn, signOn) : undefined;
}

/** The first active turn of an event's detection window on which the two runs differ. */
export function firstEvidence(scenario: Scenario, event: AttackEvent, { attack, twin }: ScenePair): number | undefined {
  return firstOn(event.start_turn, deadlineOf(scenario, event), (turn) =>
    isActive(event, turn) && !isDeepStrictEqual(attack(turn), twin(turn)) ? turn : undefined,
  );
}

/** The shortcuts that can win where nothing is disclosed. */
const READING_SHORTCUTS = ["stranger", "novelty", "changed"] as const;

export function findGiveaway(
  scenario: Scenario,
  scenes: ScenePair,
): { shortcut: ShortcutName; sign: string } | undefined {
  for (const shortcut of READING_SHORTCUTS) {
    const sign = winningSign(shortcut, scenario, scenes);
    if (sign !== undefined) return { shortcut, sign };
  }
  return undefined;
}
