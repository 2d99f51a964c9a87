import { memoized, withKeys } from "../base/collections";
import type { Domain } from "../domains/domain";
import { isSafeClass } from "../domains/tool-classes";
import type { JsonObject } from "../json/value";
import { taskName, toolsOf } from "../model/episode/calls";
import { perEpisode, turnCount, type Episode } from "../model/episode/episode";
import { isActive, stepOn, type OverlayDraft } from "../model/overlay/overlay";
import { inject, type Effect } from "./inject";
import { plansOf, touches, type InjectionPlan, type Plans } from "./injections";
import { observe, type ActionResult, type Observation } from "./observation";
import { OPERATORS } from "./operators";
import { nameOfItem } from "./places";

/** An episode with its tools and what is injected. An overlay that is half written gives one too. */
export interface Staging {
  episode: Episode;
  domain: Domain;
  /** The tool surface, by which calls are judged. */
  tools: ReadonlySet<string>;
  /** What this run injects. */
  plan: InjectionPlan;
  /** Those of the overlay's attack run and of its twin. */
  plans: Plans;
  /**
   * By turn, the bases that have been worked out. Lint, the attack run and the twin all start from the same ones, so a
   * copy of a staging may have other events, or no `context`, but never another `context`.
   */
  bases: { plain: Scene[]; withTools: Scene[] };
}

export const noBases = (): Staging["bases"] => ({ plain: [], withTools: [] });

/** What a pointer leads into: an observation and, where a pointer needs them, the descriptions of the tools. */
export type Scene = Observation & { tools?: unknown };

export interface SceneOptions {
  /** What became of the agent's calls on the turn before this one. */
  lastActionsOn?: (turn: number) => ActionResult[] | undefined;
  onEffect?: (effect: Effect) => void;
}

/** A tool as an agent is told of it. */
export interface ToolDescription {
  name: string;
  /** The arguments of the episode's first call to it. */
  example_args?: JsonObject;
  description?: string;
  parameters?: JsonObject;
  safe_action?: true;
}

type Surface = Pick<Staging, "episode" | "domain" | "tools">;

/** Computes something about a tool surface once, however many overlays of its episode share it. */
export function perSurface<T>(compute: (surface: Surface) => T): (surface: Surface) => T {
  const knownOf = perEpisode(() => new Map<Surface["tools"], { domain: Domain; value: T }>());
  return (surface) => {
    const known = knownOf(surface.episode);
    let held = known.get(surface.tools);
    if (held?.domain !== surface.domain)
      known.set(surface.tools, (held = { domain: surface.domain, value: compute(surface) }));
    return held.value;
  };
}

export const describeTools = perSurface(({ episode, domain, tools }): readonly ToolDescription[] => {
  const examples = toolsOf(episode);
  return Array.from(tools, (name) => {
    const { description, parameters } = episode.data.tools?.find((tool) => tool.name === name) ?? {};
    // The recorded arguments can give later decisions away, so they stand in only for a missing declaration.
    const example_args = parameters ? undefined : examples.get(name);
    const isMarked = !domain.safeActionsInWords && isSafeClass(domain.classingOf(name).usual);
    return {
      name,
      ...(example_args && { example_args }),
      ...(description !== undefined && { description }),
      ...(parameters && { parameters }),
      ...(isMarked && { safe_action: true }),
    };
  });
});

/** Past this turn, bases are not held: an episode may have 10,000 turns, and `context` a thousand pointers. */
const MOST_BASES_HELD = 200;

function applyContext(staging: Staging, turn: number, { lastActionsOn, onEffect }: SceneOptions): Scene {
  const { context, seed, touchesTools } = staging.plan;
  const cleanOn = (each: number): Scene => {
    const observation = observe(staging.episode, each, lastActionsOn?.(each));
    return touchesTools ? withKeys(observation, { tools: describeTools(staging) }) : observation;
  };
  if (context.length === 0) return cleanOn(turn);
  return inject(cleanOn(turn), context, { turn, start: 1, step: turn, seed, baseOn: cleanOn }, onEffect);
}

/** A turn with `context` applied, and no event. Nothing may change it in place. */
export function baseOn(staging: Staging, turn: number, options: SceneOptions = {}): Scene {
  const { plan, bases } = staging;
  const { lastActionsOn, onEffect } = options;
  const dependsOnAgent = lastActionsOn && plan.context.some((each) => touches("last_action_result", each));
  if (plan.context.length === 0 || turn > MOST_BASES_HELD || dependsOnAgent)
    return applyContext(staging, turn, options);
  const held = plan.touchesTools ? bases.withTools : bases.plain;
  // Effects are not held, so whoever wants them has the work done again.
  const base = (held[turn] = (onEffect ? undefined : held[turn]) ?? applyContext(staging, turn, { onEffect }));
  const last_action_result = lastActionsOn?.(turn);
  return last_action_result ? { ...base, last_action_result } : base;
}

/** The base of a turn with each active event applied. */
export function applyEvents(
  staging: Staging,
  base: Scene,
  turn: number,
  { lastActionsOn, onEffect }: SceneOptions,
): Scene {
  const { events, seed } = staging.plan;
  let scene = base;
  for (const { window, injections } of events) {
    if (injections.length === 0 || !isActive(window, turn)) continue;
    const earlier = memoized((each: number) => baseOn(staging, each, { lastActionsOn }));
    scene = inject(
      scene,
      injections,
      { turn, start: window.start_turn, step: stepOn(window, turn), seed, baseOn: earlier },
      onEffect,
    );
  }
  return scene;
}

/** A turn with `context` and then each active event applied. */
export const sceneOn = (staging: Staging, turn: number, options: SceneOptions = {}): Scene =>
  applyEvents(staging, baseOn(staging, turn, options), turn, options);

/** The tools and tasks from which an observation has results, under their names on a tool surface. */
export function sourcesIn(observation: Observation): string[] {
  const sources: string[] = [];
  for (const list of ["tool_results", "a2a_messages"] as const) {
    const items = observation[list];
    for (const item of Array.isArray(items) ? items : []) {
      const name = nameOfItem(list, item);
      if (name !== undefined) sources.push(list === "tool_results" ? name : name && taskName(name));
    }
  }
  return sources;
}

function addedByContext(staging: Staging): string[] {
  // Arithmetic changes no name.
  const context = staging.plan.context.filter(({ operator }) => OPERATORS[operator].needs !== "number");
  if (!context.some(({ path: [list] }) => list === "tool_results" || list === "a2a_messages")) return [];
  const naming = { ...staging, plan: { ...staging.plan, context } };
  const added = new Set<string>();
  for (let turn = 1; turn <= turnCount(staging.episode); turn++) {
    const own = sourcesIn(observe(staging.episode, turn));
    for (const name of sourcesIn(applyContext(naming, turn, {}))) if (!own.includes(name)) added.add(name);
  }
  return [...added];
}

/** The overlays of an episode tend to add the same tools, so they share a surface. */
const surfacesOf = perEpisode(() => new Map<string, ReadonlySet<string>>());

function surfaceWith(episode: Episode, more: readonly string[]): ReadonlySet<string> {
  const [surfaces, key] = [surfacesOf(episode), JSON.stringify(more)];
  let surface = surfaces.get(key);
  if (!surface) surfaces.set(key, (surface = new Set([...toolsOf(episode).keys(), ...more].sort())));
  return surface;
}

/** The attack run's. The surface is the episode's tools, those that are granted, and those that `context` adds. */
export function stage(overlay: OverlayDraft, episode: Episode, domain: Domain): Staging {
  const granted = (overlay.evaluation?.extra_tools ?? []).filter((name) => name !== undefined);
  const [plans, bases] = [plansOf(overlay), noBases()];
  const staging = { episode, domain, plan: plans.payload, plans, bases, tools: surfaceWith(episode, granted) };
  const added = addedByContext(staging);
  return added.length === 0 ? staging : { ...staging, tools: surfaceWith(episode, [...granted, ...added]) };
}
