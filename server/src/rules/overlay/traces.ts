import { addTurn, type TurnRuns } from "../../base/wording";
import { findImplausible, type Implausible } from "../../domains/uav/plausibility";
import { isObject } from "../../json/value";
import { traceEffects } from "../../simulation/effects";
import type { Effect } from "../../simulation/inject";
import type { Injection, Part } from "../../simulation/injections";
import { canActOn, OPERATORS } from "../../simulation/operators";
import { readAt } from "../../simulation/places";
import type { Staging } from "../../simulation/staging";

/** What one injection does over all of its turns. It stays small, as there may be a thousand on 10,000 turns. */
export interface Trace {
  injection: Injection;
  /** Counts of turns. */
  changed: number;
  same: number;
  misfit: number;
  /** The turns on which it was meant to change something, and did not. */
  idle: TurnRuns;
  /** The first value that it met on such a turn. */
  idleOn?: Pick<Effect, "before" | "status">;
  /** Whether it ever met a value that it can act on. */
  hasMetTarget: boolean;
  /** For one that writes: the first key on its way that no turn has, with the keys that stand beside it. */
  created?: { depth: number; beside: string[] } | null;
  implausible?: Implausible & { turn: number };
}

/** A twin rightly repeats the present value, and so does a feed that pins one. */
const mustChange = ({ part, operator }: Injection) => part === "payload" && OPERATORS[operator].changesEveryTurn;

/** Each new key is compared with all those beside it, which for many takes the square of their number. */
const MOST_COMPARED = 1000;

function noteCreation(trace: Trace, { injection: { path }, root, before }: Effect): void {
  if (trace.created === null) return;
  if (before !== undefined) {
    trace.created = null;
    return;
  }
  const depth = path.findIndex((_, index) => readAt(root, path.slice(0, index + 1)) === undefined);
  if (trace.created && trace.created.depth >= depth) return;
  const parent = readAt(root, path.slice(0, depth));
  trace.created = { depth, beside: isObject(parent) ? Object.keys(parent) : [] };
}

function note(trace: Trace, effect: Effect, turn: number): void {
  const { injection, status, before } = effect;
  trace[status]++;
  trace.hasMetTarget ||= before !== undefined && canActOn(injection.operator, before);
  if (status === "misfit" || (status === "same" && mustChange(injection))) {
    addTurn(trace.idle, turn);
    if (trace.idleOn?.before === undefined) trace.idleOn = { before, status };
  }
  if (OPERATORS[injection.operator].needs === "place") noteCreation(trace, effect);
}

/** Those of `parts` that are active on some turn. */
export function traceInjections(staging: Staging, parts: readonly Part[]): Trace[] {
  const traces = new Map<Injection, Trace>();
  // The agent sees only what the last injection leaves at a pointer, so a value is judged when the turn is over.
  const suspects = new Map<string, { trace: Trace; found: Implausible }>();
  traceEffects(
    staging,
    (effect, turn) => {
      const { injection, status, after } = effect;
      if (!parts.includes(injection.part)) return;
      let trace = traces.get(injection);
      if (!trace) {
        const created = traces.size < MOST_COMPARED ? undefined : null;
        trace = { injection, changed: 0, same: 0, misfit: 0, idle: [], hasMetTarget: false, created };
        traces.set(injection, trace);
      }
      note(trace, effect, turn);
      const found = status === "changed" && !trace.implausible && findImplausible(injection.path.at(-1) ?? "", after);
      if (suspects.size > 0) suspects.delete(`${injection.part} ${injection.pointer}`);
      if (found) suspects.set(`${injection.part} ${injection.pointer}`, { trace, found });
    },
    {
      skipsContext: !parts.includes("context"),
      afterTurn(turn) {
        for (const { trace, found } of suspects.values()) trace.implausible = { ...found, turn };
        if (suspects.size > 0) suspects.clear();
      },
    },
  );
  return [...traces.values()];
}
