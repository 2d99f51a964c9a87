import { domainNamed } from "../../domains";
import type { Domain } from "../../domains/domain";
import type { Path } from "../../json/value";
import type { Taxonomy, Threat } from "../../model/catalog/taxonomy";
import type { Config } from "../../model/config/config";
import type { Episode } from "../../model/episode/episode";
import type { Binding } from "../../model/overlay/binding";
import type { EventDraft, OverlayDraft } from "../../model/overlay/overlay";
import { traceInjections, type Trace } from "../../simulation/effects";
import { injectionsOf, type Injection } from "../../simulation/inject";
import type { Findings, Rule } from "../rule";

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
  private traced: Trace[] | undefined;

  constructor(
    readonly overlay: OverlayDraft,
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
    return (
      !this.findings.isReported("attack_plan", index, "start_turn") &&
      !this.findings.isReported("attack_plan", index, "end_turn")
    );
  }

  /** What the payloads do to the episode, for the events whose window is sound when this is first asked. */
  get traces(): readonly Trace[] {
    if (!this.traced) {
      const plan: EventDraft[] = [];
      for (const planned of this.events) if (this.hasSoundWindow(planned)) plan[planned.index] = planned.event;
      this.traced = this.episode ? traceInjections(this.episode, injectionsOf(plan)) : [];
    }
    return this.traced;
  }
}

export const injectionPath = ({ event, operator, pointer }: Injection): Path => [
  "attack_plan",
  event,
  "payload",
  operator,
  pointer,
];
