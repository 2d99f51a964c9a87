import { InputError } from "../../../base/errors";
import { LIMITS } from "../../../base/limits";
import { quote } from "../../../base/wording";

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

const FLAGS: Record<keyof FlightOptions, string> = {
  turns: "--turns",
  from: "--from",
  to: "--to",
  geofence: "--geofence",
  altBounds: "--alt-bounds",
  columns: "--columns",
  origin: "--no-origin",
};

/** The options that were given, as the command line spells them. */
export const flightFlagsIn = (options: FlightOptions): string[] =>
  (Object.keys(FLAGS) as (keyof FlightOptions)[])
    .filter((key) => options[key] !== undefined && options[key] !== true)
    .map((key) => FLAGS[key]);

function refuse(flag: string, text: string, expected: string): never {
  throw new InputError(`${flag} must be ${expected}, not ${quote(text)}.`);
}

export function turnsOf({ turns = String(DEFAULT_TURNS) }: FlightOptions): number {
  const isValid = /^\s*\d+\s*$/.test(turns) && Number(turns) >= 2 && Number(turns) <= LIMITS.turns;
  return isValid ? Number(turns) : refuse("--turns", turns, `a whole number from 2 to ${LIMITS.turns}`);
}

function secondsOf(flag: string, text: string): number {
  if (!/^(\d+(:[0-5]?\d){1,2}(\.\d+)?|\d+(\.\d+)?s?)$/.test(text.trim()))
    refuse(flag, text, "a time since the start of the log, such as 90 or 1:30");
  return text.split(":").reduce((total, part) => total * 60 + parseFloat(part), 0);
}

/** In seconds since the start of the log. */
export function periodOf(options: FlightOptions): { from: number; to: number } {
  const from = options.from === undefined ? 0 : secondsOf("--from", options.from);
  const to = options.to === undefined ? Infinity : secondsOf("--to", options.to);
  return to > from ? { from, to } : refuse("--to", options.to ?? "", `later than ${from} s`);
}

export function altBoundsOf({ altBounds }: FlightOptions): number[] | undefined {
  if (altBounds === undefined) return undefined;
  const [, floor, ceiling] = /^\s*(-?\d+(?:\.\d+)?)\s*(?:[,:\s-]|\.\.)\s*(-?\d+(?:\.\d+)?)\s*$/.exec(altBounds) ?? [];
  return Number(floor) < Number(ceiling)
    ? [Number(floor), Number(ceiling)]
    : refuse("--alt-bounds", altBounds, "the lowest and the highest height in metres, such as 0,120");
}
