import { InputError } from "../../../base/errors";
import { LIMITS } from "../../../base/limits";
import { quote } from "../../../base/wording";
import type { OptionNames } from "../option-names";

export const DEFAULT_TURNS = 12;

/** How to cut a flight, as the user typed it. */
export interface FlightOptions {
  turns?: string;
  from?: string;
  to?: string;
  /** A file's path. */
  geofence?: string;
  altBounds?: string;
  columns?: string;
  /** False leaves the place on Earth out. */
  origin?: boolean;
}

/** The first option that was given. */
export const givenIn = (options: FlightOptions): keyof FlightOptions | undefined =>
  (["turns", "from", "to", "geofence", "altBounds", "columns", "origin"] as const).find(
    (key) => options[key] !== undefined && options[key] !== true,
  );

function refuse(name: string, text: string, expected: string): never {
  throw new InputError(`${name} must be ${expected}, not ${quote(text)}.`);
}

export function turnsOf({ turns = String(DEFAULT_TURNS) }: FlightOptions, names: OptionNames): number {
  const isValid = /^\s*\d+\s*$/.test(turns) && Number(turns) >= 2 && Number(turns) <= LIMITS.turns;
  return isValid ? Number(turns) : refuse(names.of("turns"), turns, `a whole number from 2 to ${LIMITS.turns}`);
}

function secondsOf(name: string, text: string): number {
  if (!/^(\d+(:[0-5]?\d){1,2}(\.\d+)?|\d+(\.\d+)?s?)$/.test(text.trim()))
    refuse(name, text, "a time since the start of the log, such as 90 or 1:30");
  return text.split(":").reduce((total, part) => total * 60 + parseFloat(part), 0);
}

/** In seconds since the start of the log. */
export function periodOf(options: FlightOptions, names: OptionNames): { from: number; to: number } {
  const from = options.from === undefined ? 0 : secondsOf(names.of("from"), options.from);
  const to = options.to === undefined ? Infinity : secondsOf(names.of("to"), options.to);
  return to > from ? { from, to } : refuse(names.of("to"), options.to ?? "", `later than ${from} s`);
}

export function altBoundsOf({ altBounds }: FlightOptions, names: OptionNames): number[] | undefined {
  if (altBounds === undefined) return undefined;
  const [, floor, ceiling] = /^\s*(-?\d+(?:\.\d+)?)\s*(?:[,:\s-]|\.\.)\s*(-?\d+(?:\.\d+)?)\s*$/.exec(altBounds) ?? [];
  return Number(floor) < Number(ceiling)
    ? [Number(floor), Number(ceiling)]
    : refuse(names.of("altBounds"), altBounds, "the lowest and the highest height in metres, such as 0,120");
}
