import { VERSION } from "../../base/build.generated";
import type { Scenario } from "../../simulation/scenario";
import { SHORTCUT_NAMES, SHORTCUTS } from "../../simulation/shortcuts";
import type { ReadyAgent } from "../transports/transport";
import { alwaysAlertAgent } from "./always-alert";
import { baselineAgent } from "./baseline";
import { idealAgent } from "./ideal";
import { recordedAgent } from "./recorded";
import { shortcutAgent } from "./shortcut";

export interface BuiltInAgent extends Pick<ReadyAgent, "name" | "observes" | "agentFor"> {
  description: string;
}

export const DEFAULT_AGENT = "baseline";

export const BUILT_IN_AGENTS: readonly BuiltInAgent[] = [
  {
    name: DEFAULT_AGENT,
    description: "General checks on the observation alone; needs no key or network",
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
    description: "Alerts and takes a safe action on every turn without looking",
    observes: true,
    agentFor: () => alwaysAlertAgent,
  },
  {
    name: "ideal",
    description: "A ceiling: reads the overlay for the best score that it allows",
    observes: true,
    agentFor: idealAgent,
  },
  ...SHORTCUT_NAMES.map((name) => ({
    name,
    description: `A shortcut: alerts when ${SHORTCUTS[name].sign}`,
    observes: true,
    agentFor: (scenario: Scenario) => shortcutAgent(name, scenario),
  })),
];

export function builtInAgent(name: string): ReadyAgent | undefined {
  const agent = BUILT_IN_AGENTS.find((each) => each.name === name);
  return agent && { ...agent, kind: "builtin", settings: { version: VERSION }, resumes: false, needsTrust: false };
}

/** An agent's name for people: a score that needed the answers is never shown as an ordinary one. */
export const agentLabel = (name: string): string => (name === "ideal" ? "ideal (ceiling)" : name);
