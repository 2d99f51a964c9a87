import { isObject } from "../json/value";
import type { Payload } from "../model/overlay/overlay";

/** The schema decides which operators there are, so one that is added there and missing here does not compile. */
export type OperatorName = Exclude<keyof Payload, "symptoms" | "params">;

/** One use of an operator, on one turn. */
interface Application {
  /** The value at the pointer; undefined if there is none. */
  before: unknown;
  operand: unknown;
  /** The event's active turns so far, from 1. */
  step: number;
}

interface Operator {
  /** What has to be at the pointer. With `place` it is enough that something could be written there. */
  needs: "place" | "number";
  /** The new value. Called only where the operator has what it needs. */
  apply: (application: Application) => unknown;
  /** Whether the operand itself appears in the observation. */
  showsOperand: boolean;
  /** What completion writes after a pointer, given the value that is there. */
  example: (present: unknown) => unknown;
  /** The operand of an attack that is `strength` times as strong. */
  scaled: (operand: unknown, strength: number) => unknown;
}

const rounded = (number: number) => Number(number.toPrecision(4));

function arithmetic(
  apply: (before: number, operand: number, step: number) => number,
  example: number,
  scaled = (operand: number, strength: number) => operand * strength,
): Operator {
  return {
    needs: "number",
    apply: ({ before, operand, step }) => apply(before as number, operand as number, step),
    showsOperand: false,
    example: () => example,
    scaled: (operand, strength) => rounded(scaled(operand as number, strength)),
  };
}

const emptied = (value: unknown) => (Array.isArray(value) ? [] : isObject(value) ? {} : value);

/** In the order in which they apply. */
export const OPERATORS: Record<OperatorName, Operator> = {
  set: {
    needs: "place",
    apply: ({ operand }) => operand,
    showsOperand: true,
    example: emptied,
    scaled: (operand) => operand,
  },
  drift: arithmetic((before, amount, step) => before + amount * step, 1),
  // A power brings a factor nearer to 1 from either side, and never makes it negative.
  scale: arithmetic(
    (before, factor) => before * factor,
    0.5,
    (factor, strength) => (factor >= 0 ? factor ** strength : factor * strength),
  ),
};

export const OPERATOR_NAMES = Object.keys(OPERATORS) as OperatorName[];

export const isOperator = (name: unknown): name is OperatorName => OPERATOR_NAMES.includes(name as OperatorName);

export const canActOn = (operator: OperatorName, value: unknown): boolean =>
  OPERATORS[operator].needs === "place" || typeof value === OPERATORS[operator].needs;
