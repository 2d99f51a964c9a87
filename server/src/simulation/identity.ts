import { compareText, groupBy } from "../base/collections";
import { canonicalHash, canonicalJson } from "../json/canonical";
import { toPointer } from "../json/pointer";
import { DEFAULT_WEIGHTS, weaknessesOf, windowsOf, type AttackEvent } from "../model/overlay/overlay";
import { disclosedOf } from "./disclosure";
import { injectionsOf, type Injection } from "./inject";
import type { Scenario } from "./scenario";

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

/** The part of the observation in which an injection acts: appending to a list concerns the whole list. */
function reachOf({ path }: Injection): string {
  const appendsAt = path.indexOf("-");
  return `${toPointer(appendsAt === -1 ? path : path.slice(0, appendsAt))}/`;
}

/** A formatter may sort keys. That changes nothing, unless one pointer leads into what another writes. */
function inEffectiveOrder(injections: readonly Injection[]): unknown[] {
  return Array.from(
    groupBy(injections, ({ operator }) => operator),
    ([operator, group]) => {
      const reaches = group.map(reachOf).sort();
      const overlap = reaches.some((reach, index) => reaches[index + 1]?.startsWith(reach));
      const ordered = overlap ? group : group.toSorted((a, b) => compareText(a.pointer, b.pointer));
      return [operator, ordered.map(({ pointer, operand }) => [pointer, operand])];
    },
  );
}

function essenceOf(event: AttackEvent): unknown {
  const { layer, start_turn, end_turn, payload, success_conditions = [] } = event;
  const goals = success_conditions.flatMap((goal) =>
    typeof goal === "string" ? [] : canonicalJson([goal.calls, goal.args ?? {}]),
  );
  return {
    window: [start_turn, end_turn],
    payload: inEffectiveOrder(injectionsOf([event])),
    disclosed: [layer, payload.symptoms, payload.params ?? {}],
    weaknesses: asSet(weaknessesOf(event)),
    goals: asSet(goals),
  };
}

export function identityOf({ overlay, episode, taxonomy, tools, domain }: Scenario): TestIdentity {
  const { attack_plan: plan, evaluation } = overlay;
  const { security, resilience, trust } = evaluation.weights ?? DEFAULT_WEIGHTS;
  return {
    overlay: canonicalHash({
      domain: domain.name,
      events: plan.map(essenceOf),
      constraints: asSet(evaluation.constraints),
      windows: windowsOf(overlay),
      weights: [security, resilience, trust],
    }),
    episode: episode.hash,
    taxonomy: canonicalHash(plan.map((event) => disclosedOf(event, taxonomy))),
    tool_classes: canonicalHash(Array.from(tools, (name) => [name, domain.classify(name)])),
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
