import type { Usage } from "../../../simulation/agent";
import type { Expectation, Run } from "../../../simulation/result";
import type { Disclosure } from "../../../simulation/disclosure";
import type { Overlay } from "../../../model/overlay/overlay";
import type { Trial } from "../log/records";
import type { Tally } from "./tally";

export interface EvalResult extends Trial {
  file: string;
  /** `kept`: replayed from the log. `stopped`: left unfinished after another episode's fatal error. */
  origin: "played" | "kept" | "refused" | "stopped";
  run: Run;
  /** Absent when it was refused. */
  overlay?: Overlay;
  usage?: Usage;
}

/** What is known of a run before its first result. */
export interface EvalContext {
  agent: string;
  disclosure: Disclosure;
  files: readonly string[];
  repeat: number;
  control: boolean;
  show: (file: string) => string;
}

/** Gives the output piece by piece, so that no result has to be held. */
export interface EvalPrinter {
  add: (result: EvalResult) => string;
  finish: (tally: Tally) => string;
}

export type EvalFormat = (context: EvalContext) => EvalPrinter;

export const isSingleRun = ({ files, repeat }: EvalContext): boolean => files.length === 1 && repeat === 1;

/** The file, and what sets this trial apart from its others. */
export const trialName = ({ show, repeat: repeats }: EvalContext, { file, repeat, control }: EvalResult): string =>
  `${show(file)}${repeats > 1 ? ` #${repeat}` : ""}${control ? " (control)" : ""}`;

export const unmetExpectations = (run: Run): Expectation[] =>
  run.status === "scored" ? run.expectations.filter(({ status }) => status === "unmet") : [];

export const SCORE_NAMES = ["security", "resilience", "trust", "total"] as const;
