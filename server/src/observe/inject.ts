import { sameJson } from "../json/canonical";
import { fromPointer } from "../json/pointer";
import { extended, isObject, member, valueAt, type JsonObject } from "../json/value";
import { isActive, type EventDraft } from "../overlay/overlay";
import type { Observation } from "./observation";

/** In the order in which they apply. */
export const OPERATIONS = ["set", "drift", "scale"] as const;

/** One pointer of one event's payload. */
export interface Injection {
  /** The event's place in the plan. */
  event: number;
  operation: (typeof OPERATIONS)[number];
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
    for (const operation of OPERATIONS) {
      const operands = payload?.[operation];
      for (const pointer in operands) {
        const operand = operands[pointer];
        injections.push({ event, operation, pointer, path: fromPointer(pointer), operand, start_turn, end_turn });
      }
    }
  });
  return injections;
}

/** Assigning is much the faster, but only a computed key makes a new `__proto__` as ordinary as any other. */
function withMember(object: JsonObject, key: string, value: unknown): JsonObject {
  if (!Object.hasOwn(object, key)) return extended(object, { [key]: value });
  const copy = { ...object };
  copy[key] = value;
  return copy;
}

/** A copy of `target` with `value` at `path`, sharing all that is unchanged; `target` itself if the path leads nowhere. */
function written(target: unknown, path: readonly string[], depth: number, value: unknown): unknown {
  const key = path[depth];
  if (key === undefined) return value;
  const container = target ?? (key === "-" ? [] : {});
  const child = member(container, key);
  const isList = Array.isArray(container);
  if (isList ? key !== "-" && child === undefined : !isObject(container)) return target;

  const next = written(child, path, depth + 1, value);
  if (next === child) return target;
  if (!isList) return withMember(container as JsonObject, key, next);
  return key === "-" ? [...(container as unknown[]), next] : container.with(Number(key), next);
}

function injectedValue({ operation, operand, start_turn }: Injection, before: unknown, turn: number): unknown {
  if (operation === "set") return operand;
  if (typeof before !== "number" || typeof operand !== "number") return before;
  return operation === "drift" ? before + operand * (turn - start_turn + 1) : before * operand;
}

/** The observation under attack. `clean` stays as it is. */
export function inject(
  clean: Observation,
  injections: readonly Injection[],
  turn: number,
  onEffect?: (injection: Injection, effect: Effect) => void,
): Observation {
  let observation = clean;
  for (const injection of injections) {
    if (!isActive(injection, turn)) continue;
    const before = valueAt(observation, injection.path);
    const value = injectedValue(injection, before, turn);
    const next = sameJson(before, value)
      ? observation
      : (written(observation, injection.path, 0, value) as Observation);
    const changed = next !== observation;
    onEffect?.(injection, { turn, before, after: changed ? value : before, changed });
    observation = next;
  }
  return observation;
}
