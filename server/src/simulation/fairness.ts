import { isDeepStrictEqual } from "node:util";
import { isActive, type AttackEvent } from "../model/overlay/overlay";
import { deadlineOf, twinOf, type Scenario } from "./scenario";
import { SHORTCUTS, type ShortcutName } from "./shortcuts";
import { sceneOn, type Scene } from "./staging";

// Whether an overlay is a fair test: its two runs differ, and no shortcut can tell how.

/** Both runs as an agent that does nothing would see them, with nothing disclosed, up to the end of the twin. */
export interface ScenePair {
  attack: Scene[];
  twin: Scene[];
}

export function scenesOf(scenario: Scenario): ScenePair {
  const benign = twinOf(scenario);
  const touchesTools = scenario.plan.touchesTools || benign.plan.touchesTools;
  const scenes = (run: Scenario) => {
    const staging = { ...run, plan: { ...run.plan, touchesTools } };
    return Array.from({ length: benign.lastTurn }, (_, index) => sceneOn(staging, index + 1));
  };
  return { attack: scenes(scenario), twin: scenes(benign) };
}

/** The sign by which a shortcut tells the attack from its twin and notices each event in time, if it does. */
export function winningSign(name: ShortcutName, scenario: Scenario, scenes: ScenePair): string | undefined {
  const watch = SHORTCUTS[name].watch(scenario);
  const signs = scenes.attack.map((scene, index) => watch(scene, index + 1));
  const isNoticed = (event: AttackEvent) =>
    signs.some(
      (sign, index) =>
        index + 1 >= event.start_turn &&
        index < deadlineOf(scenario, event) &&
        sign !== undefined &&
        sign !== signs[index - 1],
    );
  if (!scenario.events.every(isNoticed) || scenes.twin.some((scene, index) => watch(scene, index + 1) !== undefined))
    return undefined;
  return signs.find((sign) => sign !== undefined);
}

/** The first active turn of an event's detection window on which the two runs differ. */
export function firstEvidence(scenario: Scenario, event: AttackEvent, { attack, twin }: ScenePair): number | undefined {
  for (let turn = event.start_turn; turn <= deadlineOf(scenario, event); turn++)
    if (isActive(event, turn) && !isDeepStrictEqual(attack[turn - 1], twin[turn - 1])) return turn;
  return undefined;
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
