import type { Companion } from "../features/sweep";
import type { Disclosure } from "../simulation/disclosure";
import type { AgentInfo } from "./agents";

/** A number in a payload, by its JSON pointer in the overlay. It is the argument of the command `secbench.sweep`. */
export interface SweepTarget {
  overlay: string;
  pointer: string;
}

export interface SweepPlan {
  /** The operator and what it acts on. */
  label: string;
  companions: Companion[];
  /** A range to suggest. */
  from: number;
  to: number;
  /** What a sweep that finds one boundary plays, at most. */
  values: number;
  turns: number;
}

export interface SweepRequest extends SweepTarget, Pick<SweepPlan, "from" | "to"> {
  /** The pointers of the numbers that move in proportion. */
  along?: string[];
  agent: AgentInfo;
  /** Absent for the overlay's own. */
  disclosure?: Disclosure;
  ticket: string;
}
