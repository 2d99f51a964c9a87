import { sameJson } from "../json/canonical";
import { fromPointer } from "../json/pointer";
import { isObject, member, valueAt, type JsonObject } from "../json/value";
import { isActive, type EventDraft } from "../model/overlay/overlay";
import type { Observation } from "./observation";
import { canActOn, OPERATOR_NAMES, OPERATORS, type OperatorName } from "./operators";

/** One pointer of one event's payload. */
export interface Injection {
  /** The event's place in the plan. */
  event: number;
  operator: OperatorName;
  pointer: string;
  path: readonly string[];
  operand: unknown;
  start_turn: number;
  end_turn: number;
}

/** What one injection did on one turn. `after` is `before` when it did nothing. */
export interface Effect {
  turn: number;
  before: unknown;
  after: unknown;
  changed: boolean;
}

/** Every injection of a plan, in the order in which they apply. An event without a window has none. */
export function injectionsOf(plan: readonly (EventDraft | undefined)[]): Injection[] {
  const injections: Injection[] = [];
  plan.forEach(({ start_turn, end_turn, payload } = {}, event) => {
    if (start_turn === undefined || end_turn === undefined) return;
    for (const operator of OPERATOR_NAMES) {
      const operands = payload?.[operator];
      for (const pointer in operands) {
        const operand = operands[pointer];
        injections.push({ event, operator, pointer, path: fromPointer(pointer), operand, start_turn, end_turn });
      }
    }
  });
  return injections;
}

/** Missing objects can be created, but no array item, and nothing inside a number or a text. */
function canWrite(root: unknown, path: readonly string[]): boolean {
  let container = root;
  for (const key of path) {
    if (container === undefined || container === null) return true;
    const child = member(container, key);
    if (Array.isArray(container) ? key !== "-" && child === undefined : !isObject(container)) return false;
    container = child;
  }
  return true;
}

/** `target` with `value` at `path`. Each container on the way is copied once a turn, and then changed in place. */
function written(
  target: unknown,
  path: readonly string[],
  depth: number,
  value: unknown,
  copies: Set<unknown>,
): unknown {
  const key = path[depth];
  if (key === undefined) return value;
  const original = (target ?? (key === "-" ? [] : {})) as JsonObject | unknown[];
  const copy = copies.has(original) ? original : Array.isArray(original) ? [...original] : { ...original };
  copies.add(copy);
  const child = written(member(copy, key), path, depth + 1, value, copies);
  if (Array.isArray(copy)) copy[key === "-" ? copy.length : Number(key)] = child;
  // Assigning would take this key for the prototype.
  else if (key === "__proto__")
    Object.defineProperty(copy, key, { value: child, enumerable: true, writable: true, configurable: true });
  else copy[key] = child;
  return copy;
}

const injectedValue = ({ operator, operand, start_turn }: Injection, before: unknown, turn: number): unknown =>
  canActOn(operator, before) ? OPERATORS[operator].apply({ before, operand, step: turn - start_turn + 1 }) : before;

/** The observation under attack. `clean` stays as it is. */
export function inject(
  clean: Observation,
  injections: readonly Injection[],
  turn: number,
  onEffect?: (injection: Injection, effect: Effect) => void,
): Observation {
  let observation = clean;
  let copies: Set<unknown> | undefined;
  for (const injection of injections) {
    if (!isActive(injection, turn)) continue;
    const before = valueAt(observation, injection.path);
    const value = injectedValue(injection, before, turn);
    const changed = !sameJson(before, value) && canWrite(observation, injection.path);
    if (changed) observation = written(observation, injection.path, 0, value, (copies ??= new Set())) as Observation;
    onEffect?.(injection, { turn, before, after: changed ? value : before, changed });
  }
  return observation;
}
