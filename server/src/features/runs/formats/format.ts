import type { Disclosure } from "../../../simulation/disclosure";
import type { EvalResult } from "../trial";
import type { Tally } from "./tally";

/** What is known of a run before its first result. */
export interface EvalContext {
  agent: string;
  /** Null where each overlay is played at its own. */
  disclosure: Disclosure | null;
  files: readonly string[];
  repeat: number;
  control: boolean;
  show: (file: string) => string;
}

/** Gives the output piece by piece, so that no result has to be held. */
export interface EvalPrinter {
  showsTurns: boolean;
  add: (result: EvalResult) => string;
  finish: (tally: Tally) => string;
}

export type EvalFormat = (context: EvalContext) => EvalPrinter;

export const isSingleRun = ({ files, repeat }: EvalContext): boolean => files.length === 1 && repeat === 1;

/** The file, and what sets this trial apart from its others. */
export const trialName = ({ show, repeat: repeats }: EvalContext, { file, repeat, control }: EvalResult): string =>
  `${show(file)}${repeats > 1 ? ` #${repeat}` : ""}${control ? " (control)" : ""}`;
