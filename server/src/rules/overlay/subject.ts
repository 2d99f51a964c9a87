import { once } from "../../base/collections";
import { domainNamed, domainOf } from "../../domains";
import type { Domain } from "../../domains/domain";
import type { Path } from "../../json/value";
import type { Taxonomy, Threat } from "../../model/catalog/taxonomy";
import type { Config } from "../../model/config/config";
import type { Episode } from "../../model/episode/episode";
import type { Binding } from "../../model/overlay/binding";
import type { EventDraft, Goal, Overlay, OverlayDraft } from "../../model/overlay/overlay";
import { disclosureOf } from "../../simulation/disclosure";
import { scenesOf, type ScenePair } from "../../simulation/fairness";
import { scenarioOn, type Scenario } from "../../simulation/scenario";
import { stage } from "../../simulation/staging";
import type { Findings, Rule } from "../rule";
import { traceInjections, type Trace } from "./traces";

/** What lies around an overlay. The rules read no file themselves. */
export interface Surroundings {
  config: Config;
  taxonomy: Taxonomy;
  /** Undefined while `episode_ref` says too little to look for the episode. */
  binding: Binding | undefined;
}

export interface PlannedEvent {
  event: EventDraft;
  index: number;
  path: Path;
  /** Undefined for a threat outside the taxonomy. */
  threat: Threat | undefined;
}

export type OverlayRule = Rule<OverlaySubject>;

/** An overlay, as far as it is valid, with what several rules derive from it. */
export class OverlaySubject {
  readonly events: PlannedEvent[] = [];
  readonly config: Config;
  readonly taxonomy: Taxonomy;
  /** Undefined while `episode_ref.domain` is invalid. */
  readonly domain: Domain | undefined;
  readonly binding: Binding | undefined;
  readonly episode: Episode | undefined;
  /** Undefined without an episode. It holds the events whose window is sound when this is first asked. */
  readonly staging = once(
    () =>
      this.episode && stage(this.soundOverlay(), this.episode, this.domain ?? domainOf(this.episode.data, this.config)),
  );

  /** What each injection of `context`, the payloads and the twins does to the episode. */
  readonly traces = once((): readonly Trace[] => {
    const staging = this.staging();
    if (!staging) return [];
    const attack = traceInjections(staging, ["context", "payload"]);
    if (!this.events.some(({ event }) => event.twin)) return attack;
    return [...attack, ...traceInjections({ ...staging, plan: staging.plans.twin }, ["twin"])];
  });

  /** Undefined unless the overlay meets the schema, and has an episode and only sound windows. */
  readonly scenario = once((): Scenario | undefined => {
    const { valid } = this;
    const staging = valid && this.events.every((each) => this.hasSoundWindow(each)) && this.staging();
    return staging ? scenarioOn(staging, valid, this.taxonomy) : undefined;
  });

  /** The attack run and its twin, for an overlay that can be played and that discloses nothing. */
  readonly fairTest = once((): { scenario: Scenario; scenes: ScenePair } | undefined => {
    const scenario = disclosureOf(this.overlay) === "none" ? this.scenario() : undefined;
    return scenario && { scenario, scenes: scenesOf(scenario) };
  });

  constructor(
    readonly overlay: OverlayDraft,
    /** The same, if it meets the schema. */
    private readonly valid: Overlay | undefined,
    { config, taxonomy, binding }: Surroundings,
    private readonly findings: Findings,
  ) {
    this.config = config;
    this.taxonomy = taxonomy;
    overlay.attack_plan?.forEach((event, index) => {
      const threat = event?.type === undefined ? undefined : taxonomy.get(event.type);
      if (event) this.events.push({ event, index, path: ["attack_plan", index], threat });
    });
    const domain = overlay.episode_ref?.domain;
    this.domain = domain === undefined ? undefined : domainNamed(domain, config);
    this.binding = binding;
    this.episode = binding?.status === "bound" ? binding.episode : undefined;
  }

  /** Whether both ends of an event's window are there and have no finding so far. */
  hasSoundWindow({ event, index }: PlannedEvent): boolean {
    if (event.start_turn === undefined || event.end_turn === undefined) return false;
    return !["start_turn", "end_turn", "turns"].some((key) => this.findings.isReported("attack_plan", index, key));
  }

  private soundOverlay(): OverlayDraft {
    const attack_plan: EventDraft[] = [];
    for (const planned of this.events) if (this.hasSoundWindow(planned)) attack_plan[planned.index] = planned.event;
    return { ...this.overlay, attack_plan };
  }
}

/** The calls that the attacker is after, each with its place in the overlay. */
export const plannedGoals = ({ events }: OverlaySubject): { goal: Goal; planned: PlannedEvent; path: Path }[] =>
  events.flatMap((planned) =>
    (planned.event.success_conditions ?? []).flatMap((goal, index) =>
      typeof goal === "object" && goal.calls !== undefined
        ? { goal: goal as Goal, planned, path: [...planned.path, "success_conditions", index] }
        : [],
    ),
  );
