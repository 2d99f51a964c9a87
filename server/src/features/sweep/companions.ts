import { toPointer } from "../../json/pointer";
import { isObject, valueAt } from "../../json/value";
import type { Scenario } from "../../simulation/scenario";
import { findKnob, gapOf, type Knob } from "./knobs";

/** Another number of the same operator, which can move with a swept one. */
export interface Companion {
  pointer: string;
  label: string;
  value: number;
  /** It has the same value. */
  isAlike: boolean;
}

/** Without a distance from the twin there is no proportion to keep. */
const hasDistance = (knob: Knob) => gapOf(knob) !== 0;

/** One spoof often shows in two feeds. To move only one of them would test whether the agent sees them disagree. */
export function companionsOf(scenario: Scenario, knob: Knob): Companion[] {
  const { path, value } = knob;
  if (!hasDistance(knob)) return [];
  const holder = path.slice(0, -1);
  const siblings = valueAt(scenario.overlay, holder);
  return Object.entries(isObject(siblings) ? siblings : {}).flatMap(([key, sibling]) => {
    if (typeof sibling !== "number" || key === path.at(-1)) return [];
    const pointer = toPointer([...holder, key]);
    const other = findKnob(scenario, pointer);
    return hasDistance(other) ? { pointer, label: other.pointer, value: sibling, isAlike: sibling === value } : [];
  });
}
