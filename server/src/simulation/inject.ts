import QuickLRU from "quick-lru";
import { seededRandom } from "../base/random";
import { sameJson } from "../json/canonical";
import { fromPointer } from "../json/pointer";
import { member, valueAt, type JsonObject } from "../json/value";
import type { Injection } from "./injections";
import { canActOn, GONE, OPERATORS } from "./operators";
import { canWrite, put, readAt, resolvePlace, written } from "./places";

/** What one injection did on one turn. */
export interface Effect {
  injection: Injection;
  /** `misfit`: its source or target is absent, or of the wrong type. */
  status: "changed" | "same" | "misfit";
  /** The observation that it met. Later injections may change it in place, so read it at once. */
  root: unknown;
  before: unknown;
  /** `before` where it did nothing, and undefined where it removed the value. */
  after: unknown;
}

/** When injections apply, and what they can look back on. */
export interface Moment {
  turn: number;
  start: number;
  step: number;
  seed: number;
  baseOn: (turn: number) => unknown;
}

const DRAW_STEPS = 1_000_000;

/** By pointer, the draws of the seed that was last used there. Each costs a hash, and overlays mostly share both. */
const recentDraws = new QuickLRU<string, { seed: number; byTurn: number[] }>({ maxSize: 1000 });

/** With a thousand pointers, the draws of this many turns take 20 MB. */
const MOST_DRAWS_HELD = 2500;

const draw = (seed: number, turn: number, pointer: string) =>
  seededRandom(seed, turn, pointer).int(-DRAW_STEPS, DRAW_STEPS) / DRAW_STEPS;

function drawFor(seed: number, turn: number, pointer: string): number {
  if (turn > MOST_DRAWS_HELD) return draw(seed, turn, pointer);
  let draws = recentDraws.get(pointer);
  if (draws?.seed !== seed) recentDraws.set(pointer, (draws = { seed, byTurn: [] }));
  return (draws.byTurn[turn] ??= draw(seed, turn, pointer));
}

function valueFor(
  { operator, operand, path, pointer }: Injection,
  root: unknown,
  before: unknown,
  { turn, start, step, seed, baseOn }: Moment,
): unknown {
  if (!canActOn(operator, before)) return undefined;
  return OPERATORS[operator].apply({
    before,
    operand,
    turn,
    start,
    step,
    baseOn: (earlier) => readAt(baseOn(earlier), path),
    read: (source) => readAt(root, fromPointer(source)),
    draw: () => drawFor(seed, turn, pointer),
  });
}

/** `original` with the injections applied. It stays as it is itself. */
export function inject<Root>(
  original: Root,
  injections: readonly Injection[],
  moment: Moment,
  onEffect?: (effect: Effect) => void,
): Root {
  let root = original;
  const copies = new Set<unknown>();
  for (const injection of injections) {
    const place = resolvePlace(root, injection.path);
    const key = place?.at(-1) ?? "";
    const parent = place && valueAt(root, place, place.length - 1);
    const before = member(parent, key);
    const fits = place && (before !== undefined || canWrite(root, place));
    const value = fits ? valueFor(injection, root, before, moment) : undefined;
    const status = value === undefined ? "misfit" : sameJson(before, value) ? "same" : "changed";
    onEffect?.({
      injection,
      status,
      root,
      before,
      after: status !== "changed" ? before : value === GONE ? undefined : value,
    });
    if (!place || status !== "changed") continue;
    // A container that now stands in two places may no longer be changed in place.
    if (OPERATORS[injection.operator].operand === "pointer") copies.clear();
    if (copies.has(parent)) put(parent as JsonObject, key, value);
    else root = written(root, place, 0, value, copies) as Root;
  }
  return root;
}
