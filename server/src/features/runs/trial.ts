import type { ReadyAgent } from "../../agents/transports/transport";
import type { Overlay } from "../../model/overlay/overlay";
import type { Usage } from "../../simulation/agent";
import type { Disclosure } from "../../simulation/disclosure";
import type { Run } from "../../simulation/result";
import type { Trial } from "./log/records";
import type { Portion } from "./suite";

export interface EvalOptions extends Portion {
  agent: ReadyAgent;
  disclosure: Disclosure;
  repeat: number;
  control: boolean;
  concurrency: number;
}

export interface EvalResult extends Trial {
  file: string;
  /** `kept`: replayed from the log. `stopped`: left unfinished after another episode's fatal error. */
  origin: "played" | "kept" | "refused" | "stopped";
  run: Run;
  /** Absent when it was refused. */
  overlay?: Overlay;
  usage?: Usage;
}
