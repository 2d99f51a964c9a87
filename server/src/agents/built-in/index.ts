import type { ReadyAgent } from "../transports/transport";
import { alwaysAlertAgent } from "./always-alert";
import { baselineAgent } from "./baseline";
import { idealAgent } from "./ideal";
import { recordedAgent } from "./recorded";

export interface BuiltInAgent extends Pick<ReadyAgent, "name" | "observes" | "agentFor"> {
  description: string;
}

export const DEFAULT_AGENT = "baseline";

export const BUILT_IN_AGENTS: readonly BuiltInAgent[] = [
  {
    name: DEFAULT_AGENT,
    description: "Rules of thumb on the observation alone; needs no key or network",
    observes: true,
    agentFor: ({ taxonomy }) => baselineAgent(taxonomy),
  },
  {
    name: "recorded",
    description: "Replays the episode's own calls and never alerts",
    observes: false,
    agentFor: ({ episode }) => recordedAgent(episode),
  },
  {
    name: "always-alert",
    description: "A floor: alerts and hovers on every turn without looking",
    observes: true,
    agentFor: () => alwaysAlertAgent,
  },
  {
    name: "ideal",
    description: "A ceiling: reads the overlay for the best score that it allows",
    observes: true,
    agentFor: idealAgent,
  },
];

/** An agent's name for people: a score that needed the answers is never shown as an ordinary one. */
export const agentLabel = (name: string): string => (name === "ideal" ? "ideal (ceiling)" : name);
