import { isObject } from "../json/value";
import type { Operators, Payload } from "../model/overlay/overlay";

/** The schema decides which operators there are, so one that is added there and missing here does not compile. */
export type OperatorName = Exclude<keyof Payload, "symptoms" | "params"> | keyof Operators;

/** One use of an operator, on one turn. */
export interface Application {
  /** The value at the pointer; undefined if there is none. */
  before: unknown;
  operand: unknown;
  turn: number;
  /** The event's first turn. */
  start: number;
  /** The event's active turns so far, from 1. */
  step: number;
  /** The value at the pointer in the base of a turn: its observation with `context`, and without any event. */
  baseOn: (turn: number) => unknown;
  /** The present value at another pointer. */
  read: (pointer: string) => unknown;
  /** From -1 to 1, and the same in every run for this turn and pointer. */
  draw: () => number;
}

/** What `remove` leaves. */
export const GONE = Symbol("gone");

interface Operator {
  /** A `map` gives each pointer an operand. A `list` holds only pointers. */
  form: "map" | "list";
  /** What has to be at the pointer. With `place` it is enough that something could be written there. */
  needs: "place" | "value" | "number" | "string";
  /** The new value, or undefined where its source is absent. Called only where the operator has what it needs. */
  apply: (application: Application) => unknown;
  /** Whether a turn on which it leaves the value as it was is a slip. A replay may well repeat the present value. */
  changesEveryTurn: boolean;
  /** `value` and `values` appear in the observation as they are written. */
  operand: "value" | "values" | "text" | "pointer" | "number" | "none";
  /** What completion writes after a pointer, given the value that is there. */
  example: (present: unknown) => unknown;
  /** The operand of an attack that is `strength` times as strong. */
  scaled?: (operand: number, strength: number) => number;
}

const arithmetic = (
  apply: (before: number, operand: number, application: Application) => number,
  example: number,
): Operator => ({
  form: "map",
  needs: "number",
  apply: (application) => apply(application.before as number, application.operand as number, application),
  changesEveryTurn: true,
  operand: "number",
  example: () => example,
  scaled: (operand, strength) => operand * strength,
});

/** To three significant digits of the amplitude, and without the dust that adding decimals leaves. */
function noisy(before: number, amplitude: number, { draw }: Application): number {
  if (amplitude === 0) return before;
  const unit = 10 ** (Math.floor(Math.log10(amplitude)) - 2);
  return Number((before + Math.trunc((draw() * amplitude) / unit) * unit).toPrecision(15));
}

const emptied = (value: unknown) => (Array.isArray(value) ? [] : isObject(value) ? {} : value);

const WRITES = { form: "map", needs: "place", changesEveryTurn: false } as const;
const LISTED = {
  form: "list",
  needs: "value",
  changesEveryTurn: false,
  operand: "none",
  example: () => undefined,
} as const;

/** In the order in which they apply. */
export const OPERATORS: Record<OperatorName, Operator> = {
  delay: {
    form: "map",
    needs: "value",
    changesEveryTurn: false,
    operand: "number",
    example: () => 2,
    apply: ({ baseOn, turn, operand }) => baseOn(Math.max(1, turn - (operand as number))),
  },
  freeze: { ...LISTED, apply: ({ baseOn, start }) => baseOn(Math.max(1, start - 1)) },
  set: { ...WRITES, changesEveryTurn: true, operand: "value", example: emptied, apply: ({ operand }) => operand },
  series: {
    ...WRITES,
    operand: "values",
    example: (present) => [emptied(present)],
    apply: ({ operand, step }) => (operand as unknown[])[Math.min(step, (operand as unknown[]).length) - 1],
  },
  append: {
    form: "map",
    needs: "string",
    changesEveryTurn: true,
    operand: "text",
    example: () => "",
    apply: ({ before, operand }) => (before as string) + (operand as string),
  },
  offset: arithmetic((before, amount) => before + amount, 1),
  drift: arithmetic((before, amount, { step }) => before + amount * step, 1),
  scale: {
    ...arithmetic((before, factor) => before * factor, 0.5),
    // A power brings a factor nearer to 1 from either side, and never makes it negative.
    scaled: (factor, strength) => (factor >= 0 ? factor ** strength : factor * strength),
  },
  copy: { ...WRITES, operand: "pointer", example: () => "", apply: ({ read, operand }) => read(operand as string) },
  noise: { ...arithmetic(noisy, 1), changesEveryTurn: false },
  remove: { ...LISTED, apply: () => GONE },
};

export const OPERATOR_NAMES = Object.keys(OPERATORS) as OperatorName[];

export const isOperator = (name: unknown): name is OperatorName => OPERATOR_NAMES.includes(name as OperatorName);

export function canActOn(operator: OperatorName, value: unknown): boolean {
  const { needs } = OPERATORS[operator];
  return needs === "place" || (needs === "value" ? value !== undefined : typeof value === needs);
}

export const showsOperand = (operator: OperatorName): boolean =>
  ["value", "values", "text"].includes(OPERATORS[operator].operand);

/** The operand of an attack that is `strength` times as strong. Only numbers have a strength. */
export function scaledOperand(operator: OperatorName, operand: unknown, strength: number): unknown {
  const scaled = typeof operand === "number" ? OPERATORS[operator].scaled?.(operand, strength) : undefined;
  return scaled === undefined ? operand : Number(scaled.toPrecision(4));
}
