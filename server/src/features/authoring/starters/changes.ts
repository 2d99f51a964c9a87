import type { JsonObject } from "../../../json/value";
import type { Operators } from "../../../model/overlay/overlay";
import { injectionsIn, type Injection } from "../../../simulation/injections";
import { OPERATOR_NAMES, OPERATORS, type OperatorName } from "../../../simulation/operators";

// A starter says what becomes of each field. This file turns that into operators.

/** The operators that act on one field. `first` is what a feed shows there, give or take its noise. */
export class Course<T = never> {
  constructor(
    readonly operands: Partial<Record<OperatorName, unknown>>,
    readonly first?: T,
  ) {}
}

export const noisy = (value: number, amplitude: number) => new Course({ set: value, noise: amplitude }, value);
export const counting = (value: number, step: number) => new Course({ set: value, drift: step }, value);
export const inTurn = <T>(values: readonly T[]) => new Course({ series: values }, values[0]);
/** A second measurement of what the observation has at `pointer`. */
export const mirroring = (pointer: string, amplitude: number) => new Course({ copy: pointer, noise: amplitude }, 0);
export const plus = (amount: number) => new Course({ offset: amount });
export const rising = (step: number) => new Course({ drift: step });
export const times = (factor: number) => new Course({ scale: factor });
export const late = (turns: number) => new Course({ delay: turns });
export const FROZEN = new Course({ freeze: true });
export const UNCHANGED = new Course({});

/** A plain value is written as it is. */
export type Change<T> = T | Course<T>;

/** Where the attack and its twin part. Any other change is made in both. */
export class Fork<T> {
  constructor(
    readonly payload: Change<T>,
    readonly twin: Change<T>,
  ) {}
}

export const vs = <T = never>(attack: Change<T>, twin: Change<T>) => new Fork<T>(attack, twin);

/** For a field that moves by itself, so that its change gives nothing away. */
export const attackOnly = <T = never>(change: Change<T>) => new Fork<T>(change, UNCHANGED);
export const twinOnly = <T = never>(change: Change<T>) => new Fork<T>(UNCHANGED, change);

/** For a count that could explain a `gap` between two others. It grows in both runs, and by enough only in the twin. */
export const accountingFor = (gap: number) => vs(plus(1), plus(gap));

/** As an instrument would show it. */
export function rounded(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(rounded);
  if (typeof value !== "number" || Number.isInteger(value)) return value;
  return Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(Math.abs(value) < 1000 ? 2 : 0));
}

function addOperand(operators: Operators, operator: OperatorName, pointer: string, operand: unknown): void {
  const all = operators as Partial<Record<OperatorName, unknown>>;
  if (OPERATORS[operator].form === "list") ((all[operator] ??= []) as string[]).push(pointer);
  else ((all[operator] ??= {}) as JsonObject)[pointer] = operand;
}

export function addCourse(operators: Operators, pointer: string, { operands }: Course<unknown>): void {
  for (const operator of OPERATOR_NAMES)
    if (operands[operator] !== undefined) addOperand(operators, operator, pointer, rounded(operands[operator]));
}

export function toOperators(injections: readonly Injection[]): Operators {
  const operators: Operators = {};
  for (const { operator, pointer, operand } of injections) addOperand(operators, operator, pointer, operand);
  return operators;
}

/** As one, in the order in which operators apply. Where two have the same pointer, the last stands. */
export function merged(...all: readonly Operators[]): Operators {
  const injections = all.flatMap((operators) => injectionsIn(operators, "context"));
  return toOperators(OPERATOR_NAMES.flatMap((name) => injections.filter(({ operator }) => operator === name)));
}
