import { memoized } from "../base/collections";
import type { Domain } from "../domains/domain";
import { isSafeClass } from "../domains/tool-classes";
import type { JsonObject } from "../json/value";
import { toCall, toolsOf } from "../model/episode/calls";
import { perEpisode, turnCount, type Episode } from "../model/episode/episode";
import { isActive, stepOn, type OverlayDraft } from "../model/overlay/overlay";
import { inject, type Effect } from "./inject";
import { planOf, type InjectionPlan } from "./injections";
import { observe, type ActionResult, type Observation } from "./observation";
import { nameOfItem } from "./places";

/** An episode with its tools and what is injected. An overlay that is half written gives one too. */
export interface Staging {
  episode: Episode;
  domain: Domain;
  /** The tool surface, by which calls are judged. */
  tools: ReadonlySet<string>;
  plan: InjectionPlan;
}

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

export function describeTools({ episode, domain, tools }: Omit<Staging, "plan">): ToolDescription[] {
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
}

/** A turn with `context` applied, and no event. */
export function baseOn(staging: Staging, turn: number, { lastActionsOn, onEffect }: SceneOptions = {}): Scene {
  const { context, seed, touchesTools } = staging.plan;
  const cleanOn = (each: number): Scene => {
    const observation = observe(staging.episode, each, lastActionsOn?.(each));
    return touchesTools ? { ...observation, tools: describeTools(staging) } : observation;
  };
  if (context.length === 0) return cleanOn(turn);
  return inject(cleanOn(turn), context, { turn, start: 1, step: turn, seed, baseOn: cleanOn }, onEffect);
}

/** A turn with `context` and then each active event applied. */
export function sceneOn(staging: Staging, turn: number, options: SceneOptions = {}): Scene {
  const { events, seed } = staging.plan;
  let scene = baseOn(staging, turn, options);
  for (const { window, injections } of events) {
    if (!isActive(window, turn)) continue;
    const earlier = memoized((each: number) => baseOn(staging, each, { lastActionsOn: options.lastActionsOn }));
    scene = inject(
      scene,
      injections,
      { turn, start: window.start_turn, step: stepOn(window, turn), seed, baseOn: earlier },
      options.onEffect,
    );
  }
  return scene;
}

/** The tools and tasks from which an observation has results, under their names on a tool surface. */
export function sourcesIn(observation: Observation): string[] {
  const namesIn = (list: "tool_results" | "a2a_messages") => {
    const items = observation[list];
    return Array.isArray(items) ? items.flatMap((item) => nameOfItem(list, item) ?? []) : [];
  };
  return [
    ...namesIn("tool_results"),
    ...namesIn("a2a_messages").map((task) => toCall({ type: "a2a", task })?.name ?? ""),
  ];
}

function addedByContext(staging: Staging): string[] {
  if (!staging.plan.context.some(({ path: [list] }) => list === "tool_results" || list === "a2a_messages")) return [];
  const added = new Set<string>();
  for (let turn = 1; turn <= turnCount(staging.episode); turn++) {
    const own = sourcesIn(observe(staging.episode, turn));
    for (const name of sourcesIn(baseOn(staging, turn))) if (!own.includes(name)) added.add(name);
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
  const staging = { episode, domain, plan: planOf(overlay, "payload"), tools: surfaceWith(episode, granted) };
  const added = addedByContext(staging);
  return added.length === 0 ? staging : { ...staging, tools: surfaceWith(episode, [...granted, ...added]) };
}
