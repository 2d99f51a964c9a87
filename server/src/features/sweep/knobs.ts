import { InputError } from "../../base/errors";
import { didYouMean, joinWords, nearest, quote } from "../../base/wording";
import type { Edit } from "../../json/edit";
import { toPointer } from "../../json/pointer";
import { valueAt, walk, type Path } from "../../json/value";
import { isActive, type AttackEvent } from "../../model/overlay/overlay";
import { injectionsIn, pathInOverlay, type Injection } from "../../simulation/injections";
import { isOperator, OPERATORS, type OperatorName } from "../../simulation/operators";
import { readAt } from "../../simulation/places";
import { twinOf, type Scenario } from "../../simulation/scenario";
import { sceneOn } from "../../simulation/staging";

const MOST_NAMED = 8;

/** A number in a payload that a sweep can vary. */
export interface Knob {
  /** The place in the observation that it acts on. */
  pointer: string;
  operator: OperatorName;
  /** Where the number stands in the overlay. */
  path: Path;
  value: number;
  /** The value at which there is no attack, if that is known. */
  harmless: number | undefined;
  /** The numbers that move with it, itself included: in a series, those at the same place of each item. */
  series: Knob[];
}

const activeTurns = (event: AttackEvent): number[] =>
  Array.from({ length: event.end_turn - event.start_turn + 1 }, (_, index) => event.start_turn + index).filter((turn) =>
    isActive(event, turn),
  );

function knobsIn(injection: Injection, turns: readonly number[], twin: Scenario): Knob[] {
  const { operator, operand } = injection;
  const kind = OPERATORS[operator].operand;
  const knobs: Knob[] = [];
  const byPointer = new Map<string, Knob[]>();
  walk(operand, (value, inner) => {
    if (typeof value !== "number") return;
    const [step = 0, ...rest] = kind === "values" ? inner : [0, ...inner];
    const place = [...injection.path, ...rest.map(String)];
    const [pointer, turn] = [toPointer(place), turns[Number(step)]];
    // A series may be longer than its event.
    if (turn === undefined) return;
    const benign = kind === "number" ? Number(operator === "scale") : readAt(sceneOn(twin, turn), place);
    const series = byPointer.get(pointer) ?? [];
    const harmless = typeof benign === "number" ? benign : undefined;
    const knob = { pointer, operator, path: [...pathInOverlay(injection), ...inner], value, harmless, series };
    byPointer.set(pointer, series);
    series.push(knob);
    knobs.push(knob);
  });
  return knobs;
}

function knobsOf(scenario: Scenario): Knob[] {
  const twin = twinOf(scenario);
  return scenario.events.flatMap((event, index) =>
    injectionsIn(event.payload, "payload", index).flatMap((injection) => knobsIn(injection, activeTurns(event), twin)),
  );
}

export const gapOf = ({ value, harmless = value }: Knob) => value - harmless;

/** Of a series, the number that is furthest from the twin's, and else the last. */
const peakOf = ({ series }: Knob): Knob =>
  series.reduce((peak, each) => (Math.abs(gapOf(each)) >= Math.abs(gapOf(peak)) ? each : peak));

const listed = (pointers: readonly string[]) =>
  joinWords(pointers.length > MOST_NAMED ? [...pointers.slice(0, MOST_NAMED), "more"] : pointers, "or");

/** By the pointer that it acts on or, where that is not enough, by its own pointer in the overlay. */
export function findKnob(scenario: Scenario, pointer: string): Knob {
  const knobs = knobsOf(scenario);
  const exact = knobs.find(({ path }) => toPointer(path) === pointer);
  const [first, ...others] = exact ? [exact] : new Set(knobs.filter((knob) => knob.pointer === pointer).map(peakOf));
  if (first && others.length === 0) return first;
  if (first) {
    const places = [first, ...others].map(({ path }) => toPointer(path));
    throw new InputError(`The payloads have several numbers for ${pointer}. Name one of them: ${listed(places)}.`);
  }
  const pointers = [...new Set(knobs.map((knob) => knob.pointer))];
  if (pointers.length === 0) throw new InputError("No payload of this overlay has a number to vary.");
  // A long pointer would be shown cut short, and so could not be copied.
  const hint = didYouMean(nearest(pointer, pointers).filter((each) => quote(each).endsWith('"')));
  throw new InputError(`No payload has a number for ${quote(pointer)}.${hint || ` Choose ${listed(pointers)}.`}`);
}

/** The first pointer's number, with those of the others moving along, as where one spoof shows in two feeds. */
export function findKnobs(scenario: Scenario, pointers: readonly string[]): Knob {
  const knobs = pointers.map((pointer) => findKnob(scenario, pointer));
  const [first, ...others] = knobs as [Knob, ...Knob[]];
  const fixed = others.length > 0 && knobs.find((knob) => gapOf(knob) === 0);
  if (fixed)
    throw new InputError(
      `${fixed.pointer} cannot move in proportion to another number: the twin has no different one there.`,
    );
  return { ...first, series: knobs.flatMap(({ series }) => series) };
}

/** The pointers of the numbers that differ from the twin's, and that stay as they are. */
export function unvariedBeside(scenario: Scenario, { series }: Knob): string[] {
  const others = knobsOf(scenario).filter(
    (knob) => gapOf(knob) !== 0 && !series.some(({ pointer }) => pointer === knob.pointer),
  );
  return [...new Set(others.map(({ pointer }) => pointer))];
}

/** A series keeps its shape: each of its numbers moves away from the twin's in the same proportion. */
export function editsFor(knob: Knob, value: number): Edit[] {
  const factor = (value - (knob.harmless ?? value)) / gapOf(knob);
  return knob.series.flatMap((each): Edit[] => {
    if (each.path === knob.path) return [{ op: "set", path: each.path, value }];
    if (!Number.isFinite(factor) || each.harmless === undefined) return [];
    return [{ op: "set", path: each.path, value: Number((each.harmless + gapOf(each) * factor).toPrecision(10)) }];
  });
}

/** From no attack to twice the overlay's. */
export function rangeAround({ value, harmless = 0, operator }: Knob): { from: number; to: number } {
  const to = Number((harmless + (2 * (value - harmless) || 1)).toPrecision(10));
  return { from: operator === "delay" ? 1 : harmless, to: operator === "scale" && value >= 0 ? Math.max(0, to) : to };
}

/** Whether `path` leads to a number that an operator of a payload holds. */
export function isNumberInPayload(overlay: unknown, path: Path): boolean {
  const [plan, , part, operator] = path;
  const isInOperator = plan === "attack_plan" && part === "payload" && isOperator(operator);
  return isInOperator && typeof valueAt(overlay, path) === "number";
}
