import type { ReadyAgent } from "../../agents/transports/transport";
import type { Overlay } from "../../model/overlay/overlay";
import type { Usage } from "../../simulation/agent";
import type { Disclosure } from "../../simulation/disclosure";
import type { Run } from "../../simulation/result";
import type { Trial } from "./log/records";
import type { Portion } from "./suite";

export interface EvalOptions extends Portion {
  agent: ReadyAgent;
  /** Null plays each overlay at its own. */
  disclosure: Disclosure | null;
  twin: boolean;
  /** Ask again, whatever the log holds. */
  fresh: boolean;
  repeat: number;
  control: boolean;
  concurrency: number;
}

export interface EvalResult extends Trial {
  file: string;
  /**
   * `kept`: replayed from the log. `extended`: so was the attack run, and only its twin was played. `stopped`: left
   * unfinished after another episode's fatal error.
   */
  origin: "played" | "kept" | "extended" | "refused" | "stopped";
  disclosure: Disclosure;
  run: Run;
  /** Absent when it was refused, or when no turns were asked for. */
  overlay?: Overlay;
  usage?: Usage;
  /** Set on the result after which the run was stopped, as one failure kept coming. */
  stopReason?: string;
}
