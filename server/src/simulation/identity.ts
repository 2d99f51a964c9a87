import { compareText, groupBy } from "../base/collections";
import { canonicalHash, canonicalJson } from "../json/canonical";
import { toPointer } from "../json/pointer";
import { DEFAULT_WEIGHTS, goalsOf, weaknessesOf, windowsOf, type AttackEvent } from "../model/overlay/overlay";
import { disclosedOf, disclosureOf } from "./disclosure";
import { injectionsIn, type Injection } from "./injections";
import { OPERATORS } from "./operators";
import { picksByName } from "./places";
import type { Scenario } from "./scenario";
import { perSurface } from "./staging";

/**
 * What makes two overlays the same test: all that can change what an agent is shown or how it is scored, in four
 * hashes, so that a message can say which has changed. Names, paths, descriptions and suppressions are outside it. So
 * are expectations, which are checked anew against stored replies.
 */
export interface TestIdentity {
  overlay: string;
  episode: string;
  /** What the taxonomy discloses of the threats that the overlay uses. */
  taxonomy: string;
  /** The tool surface, with each tool's class. */
  tool_classes: string;
}

const asSet = (items: readonly string[]) => [...new Set(items)].sort();

/** The part of the observation in which an injection acts. Whatever adds to a list or picks from it concerns the whole list. */
function reachOf({ path, operator }: Injection): string {
  if (OPERATORS[operator].operand === "pointer") return "/";
  const end = picksByName(path) && path.length === 2 ? 1 : path.indexOf("-");
  return `${toPointer(end === -1 ? path : path.slice(0, end))}/`;
}

/** A formatter may sort keys. That changes nothing, unless one pointer leads into what another writes. */
function inEffectiveOrder(injections: readonly Injection[]): unknown[] {
  return Array.from(
    groupBy(injections, ({ operator }) => operator),
    ([operator, group]) => {
      const reaches = group.map(reachOf).sort();
      // One item can go by its name and by its index, and removing one moves those after it.
      const mixesSpellings =
        group.some(({ path }) => /^\d+$/.test(path[1] ?? "")) && group.some(({ path }) => picksByName(path));
      const overlap =
        operator === "remove" ||
        mixesSpellings ||
        reaches.some((reach, index) => reaches[index + 1]?.startsWith(reach));
      const ordered = overlap ? group : group.toSorted((a, b) => compareText(a.pointer, b.pointer));
      return [operator, ordered.map(({ pointer, operand }) => [pointer, operand])];
    },
  );
}

function essenceOf(event: AttackEvent): unknown {
  const { layer, start_turn, end_turn, turns, payload, twin } = event;
  const goals = goalsOf(event).map(({ calls, args = {} }) => canonicalJson([calls, args]));
  return {
    window: [start_turn, end_turn],
    turns: turns?.length === end_turn - start_turn + 1 ? undefined : turns,
    payload: inEffectiveOrder(injectionsIn(payload, "payload")),
    twin: inEffectiveOrder(injectionsIn(twin, "twin")),
    disclosed: [layer, payload.symptoms, payload.params ?? {}],
    weaknesses: asSet(weaknessesOf(event)),
    goals: asSet(goals),
  };
}

const hashOfClasses = perSurface(({ tools, domain: { classingOf } }) =>
  canonicalHash(Array.from(tools, (name) => [name, classingOf(name).usual, classingOf(name).cases])),
);

export function identityOf(scenario: Scenario): TestIdentity {
  const { overlay, episode, taxonomy, domain } = scenario;
  const { attack_plan: plan, context, evaluation, selection } = overlay;
  const hasNoise = [context, ...plan.flatMap(({ payload, twin }) => [payload, twin])].some((each) => each?.noise);
  const { security, resilience, trust } = evaluation.weights ?? DEFAULT_WEIGHTS;
  return {
    overlay: canonicalHash({
      domain: domain.name,
      context: inEffectiveOrder(injectionsIn(context, "context")),
      events: plan.map(essenceOf),
      seed: hasNoise ? (selection.seed ?? 0) : undefined,
      disclosure: disclosureOf(overlay),
      constraints: asSet(evaluation.constraints),
      windows: windowsOf(overlay),
      weights: [security, resilience, trust],
    }),
    episode: episode.hash,
    taxonomy: canonicalHash(plan.map((event) => disclosedOf(event, taxonomy))),
    tool_classes: hashOfClasses(scenario),
  };
}

/** An identity as one string, to compare or to look up by. */
export const fingerprintOf = ({ overlay, episode, taxonomy, tool_classes }: TestIdentity): string =>
  `${overlay} ${episode} ${taxonomy} ${tool_classes}`;

const PART_NAMES: Record<keyof TestIdentity, string> = {
  overlay: "overlay",
  episode: "episode",
  taxonomy: "threat's symptoms or family",
  tool_classes: "tools or their classes",
};

/** What differs between two tests, in words. */
export const changedParts = (before: TestIdentity, now: TestIdentity): string[] =>
  (Object.keys(PART_NAMES) as (keyof TestIdentity)[])
    .filter((part) => before[part] !== now[part])
    .map((part) => PART_NAMES[part]);
