import { toPointer } from "../json/pointer";
import { walk } from "../json/value";
import { turnCount, type Episode } from "../model/episode/episode";
import { inject, type Effect, type Injection } from "./inject";
import { observe } from "./observation";

export interface Trace {
  injection: Injection;
  /** One for each turn of the window that the episode has. */
  effects: Effect[];
}

/** What each injection does on each turn of its window. */
export function traceInjections(episode: Episode, injections: readonly Injection[]): Trace[] {
  const traces = new Map<Injection, Trace>();
  let [first, last] = [Infinity, 0];
  for (const injection of injections) {
    traces.set(injection, { injection, effects: [] });
    first = Math.min(first, injection.start_turn);
    last = Math.max(last, Math.min(injection.end_turn, turnCount(episode)));
  }
  const record = (injection: Injection, effect: Effect) => traces.get(injection)?.effects.push(effect);
  for (let turn = first; turn <= last; turn++) inject(observe(episode, turn), injections, turn, record);
  return [...traces.values()];
}

/** Every pointer into the clean observations of some turns, with its value on each turn that has it. */
export function pointersOf(episode: Episode, firstTurn: number, lastTurn: number): Map<string, Map<number, unknown>> {
  const pointers = new Map<string, Map<number, unknown>>();
  for (let turn = Math.max(1, firstTurn); turn <= Math.min(lastTurn, turnCount(episode)); turn++) {
    walk(observe(episode, turn), (value, path) => {
      if (path.length === 0) return;
      const pointer = toPointer(path);
      pointers.set(pointer, (pointers.get(pointer) ?? new Map<number, unknown>()).set(turn, value));
    });
  }
  return pointers;
}
