import { toPointer } from "../json/pointer";
import { walk } from "../json/value";
import { turnCount } from "../model/episode/episode";
import { isActive, type EventWindow } from "../model/overlay/overlay";
import type { Effect } from "./inject";
import type { Injection } from "./injections";
import { OPERATOR_NAMES } from "./operators";
import { byName } from "./places";
import { applyEvents, baseOn, noBases, type Staging } from "./staging";

/** Shows `visit` what each injection does on each turn, in order. Nothing is held, as there may be millions. */
export function traceEffects(
  staging: Staging,
  visit: (effect: Effect, turn: number) => void,
  { afterTurn, skipsContext }: { afterTurn?: (turn: number) => void; skipsContext?: boolean } = {},
): void {
  const { events } = staging.plan;
  const context = skipsContext ? [] : staging.plan.context;
  const windows = events.flatMap(({ window, injections }) => (injections.length > 0 ? window : []));
  const first =
    context.length > 0 ? 1 : windows.reduce((least, { start_turn }) => Math.min(least, start_turn), Infinity);
  const last = context.length > 0 ? Infinity : windows.reduce((most, { end_turn }) => Math.max(most, end_turn), 0);
  for (let turn = first; turn <= Math.min(last, turnCount(staging.episode)); turn++) {
    const options = { onEffect: (effect: Effect) => visit(effect, turn) };
    applyEvents(staging, baseOn(staging, turn, skipsContext ? {} : options), turn, options);
    afterTurn?.(turn);
  }
}

/** An episode may have 10,000 turns, and a few show its shape. */
const MOST_TURNS_SEARCHED = 50;

/** By pointer, its value on each turn that has it. */
export type PointerValues = Map<string, Map<number, unknown>>;

/** Where a pointer stands in an overlay. */
export type PointerPlace = Pick<Injection, "part" | "operator">;

/** The staging as an operator meets it. In `context`, only the operators that come before it have acted. */
function stagingMetBy(staging: Staging, { part, operator }: PointerPlace): Staging {
  const plan = { ...staging.plan, touchesTools: true };
  if (part !== "context") return { ...staging, plan };
  const earlier = OPERATOR_NAMES.slice(0, OPERATOR_NAMES.indexOf(operator));
  const context = plan.context.filter((each) => earlier.includes(each.operator));
  return { ...staging, plan: { ...plan, context }, bases: noBases() };
}

/**
 * What an operator can point at on the turns of a window. An item that has a name is there twice, first by that name
 * and then by its index.
 */
export function pointersOf(
  staging: Staging,
  place: PointerPlace,
  window: EventWindow = { start_turn: 1, end_turn: Infinity },
): PointerValues {
  const met = stagingMetBy(staging, place);
  const pointers: PointerValues = new Map();
  for (
    let turn = window.start_turn, seen = 0;
    turn <= Math.min(window.end_turn, turnCount(staging.episode)) && seen < MOST_TURNS_SEARCHED;
    turn++
  ) {
    if (!isActive(window, turn)) continue;
    seen++;
    const base = baseOn(met, turn);
    walk(base, (value, path) => {
      for (const spelling of path.length === 0 ? [] : [byName(base, path), path]) {
        const pointer = spelling && toPointer(spelling);
        if (pointer) pointers.set(pointer, (pointers.get(pointer) ?? new Map<number, unknown>()).set(turn, value));
      }
    });
  }
  return pointers;
}
