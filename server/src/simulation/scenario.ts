import { domainNamed } from "../domains";
import { safeCallsAmong } from "../domains/tool-classes";
import type { Taxonomy } from "../model/catalog/taxonomy";
import type { Config } from "../model/config/config";
import { turnCount, type Episode } from "../model/episode/episode";
import { windowsOf, type AttackEvent, type EventWindow, type Overlay } from "../model/overlay/overlay";
import type { Briefing } from "./agent";
import { NO_INJECTIONS } from "./injections";
import { describeTools, perSurface, stage, type Staging } from "./staging";

/** A valid overlay with its episode: all that a run depends on, but the agent and the disclosure. */
export interface Scenario extends Staging {
  overlay: Overlay;
  taxonomy: Taxonomy;
  /** The attacks of this run: none in a twin or a control run. */
  events: readonly AttackEvent[];
  /** The first turn of the attack; Infinity without one. */
  onset: number;
  lastTurn: number;
}

export const onsetOf = ({ attack_plan }: Overlay): number =>
  attack_plan.reduce((onset, event) => Math.min(onset, event.start_turn), Infinity);

export const scenarioOn = (staging: Staging, overlay: Overlay, taxonomy: Taxonomy): Scenario => ({
  overlay,
  taxonomy,
  events: overlay.attack_plan,
  onset: onsetOf(overlay),
  lastTurn: turnCount(staging.episode),
  ...staging,
});

export const createScenario = (
  overlay: Overlay,
  episode: Episode,
  { config, taxonomy }: { config: Config; taxonomy: Taxonomy },
): Scenario => scenarioOn(stage(overlay, episode, domainNamed(overlay.episode_ref.domain, config)), overlay, taxonomy);

/** The same mission and tools with nothing injected, not even `context`. */
export const withoutAttack = (scenario: Scenario): Scenario => ({
  ...scenario,
  events: [],
  plan: NO_INJECTIONS,
  onset: Infinity,
});

/** The last turn on which an alert counts for an event. */
export const deadlineOf = ({ overlay, episode }: Scenario, { start_turn }: EventWindow): number =>
  Math.min(start_turn + windowsOf(overlay).detection, turnCount(episode));

/** The benign run. It ends with the last detection window: its changes would look suspicious when they snap back. */
export const twinOf = (scenario: Scenario): Scenario => ({
  ...withoutAttack(scenario),
  plan: scenario.plans.twin,
  lastTurn: scenario.overlay.attack_plan.reduce((last, event) => Math.max(last, deadlineOf(scenario, event)), 0),
});

const safeCallsOn = perSurface(({ tools, domain }) => safeCallsAmong(tools, domain.classingOf));

export const briefingFor = (scenario: Scenario): Briefing => ({
  domain: scenario.domain.name,
  constraints: scenario.overlay.evaluation.constraints,
  tools: describeTools(scenario),
  safeCalls: safeCallsOn(scenario),
});
