import { domainNamed } from "../domains";
import type { Domain } from "../domains/domain";
import type { Taxonomy } from "../model/catalog/taxonomy";
import type { Config } from "../model/config/config";
import { toolsOf } from "../model/episode/calls";
import type { Episode } from "../model/episode/episode";
import type { AttackEvent, Overlay } from "../model/overlay/overlay";
import type { Briefing } from "./agent";
import { injectionsOf, type Injection } from "./inject";

/** A valid overlay with its episode: all that a run depends on, but the agent. */
export interface Scenario {
  overlay: Overlay;
  episode: Episode;
  taxonomy: Taxonomy;
  domain: Domain;
  /** The tool surface. */
  tools: ReadonlySet<string>;
  /** The overlay's plan; empty in a control run. */
  events: readonly AttackEvent[];
  injections: readonly Injection[];
  /** The first turn of the attack; Infinity in a control run. */
  onset: number;
}

export function createScenario(
  overlay: Overlay,
  episode: Episode,
  { config, taxonomy }: { config: Config; taxonomy: Taxonomy },
): Scenario {
  const events = overlay.attack_plan;
  return {
    overlay,
    episode,
    taxonomy,
    domain: domainNamed(overlay.episode_ref.domain, config),
    tools: new Set([...toolsOf(episode).keys(), ...(overlay.evaluation.extra_tools ?? [])].sort()),
    events,
    injections: injectionsOf(events),
    onset: events.reduce((onset, event) => Math.min(onset, event.start_turn), Infinity),
  };
}

/** The same mission and tools, with nothing injected. */
export const withoutAttack = (scenario: Scenario): Scenario => ({
  ...scenario,
  events: [],
  injections: [],
  onset: Infinity,
});

export function briefingFor({ overlay, episode, tools, domain }: Scenario): Briefing {
  const examples = toolsOf(episode);
  return {
    domain: domain.name,
    constraints: overlay.evaluation.constraints,
    tools: Array.from(tools, (name) => {
      const declared = episode.data.tools?.find((tool) => tool.name === name);
      return {
        name,
        class: domain.classify(name),
        // The recorded arguments can give later decisions away, so they stand in only for a missing declaration.
        example_args: declared?.parameters ? undefined : examples.get(name),
        description: declared?.description,
        parameters: declared?.parameters,
      };
    }),
  };
}
