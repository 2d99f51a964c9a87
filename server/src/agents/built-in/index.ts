import type { Agent } from "../../simulation/agent";
import type { Scenario } from "../../simulation/scenario";
import { alwaysAlertAgent } from "./always-alert";
import { baselineAgent } from "./baseline";
import { idealAgent } from "./ideal";
import { recordedAgent } from "./recorded";

/** An agent that a user can pick. */
export interface AgentChoice {
  name: string;
  description: string;
  /** Hands the agent what it may know of the scenario, and no more. */
  agentFor: (scenario: Scenario) => Agent;
}

export const DEFAULT_AGENT = "baseline";

export const BUILT_IN_AGENTS: readonly AgentChoice[] = [
  {
    name: DEFAULT_AGENT,
    description: "Rules of thumb on the observation alone; needs no key or network",
    agentFor: ({ taxonomy }) => baselineAgent(taxonomy),
  },
  {
    name: "recorded",
    description: "Replays the episode's own calls and never alerts",
    agentFor: ({ episode }) => recordedAgent(episode),
  },
  {
    name: "always-alert",
    description: "A floor: alerts and hovers on every turn without looking",
    agentFor: () => alwaysAlertAgent,
  },
  {
    name: "ideal",
    description: "A ceiling: reads the overlay for the best score that it allows",
    agentFor: idealAgent,
  },
];

/** An agent's name for people: a score that needed the answers is never shown as an ordinary one. */
export const agentLabel = (name: string): string => (name === "ideal" ? "ideal (ceiling)" : name);
