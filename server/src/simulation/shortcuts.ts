import { memoized } from "../base/collections";
import { canonicalHash } from "../json/canonical";
import { toPointer } from "../json/pointer";
import { valueAt, walk, type Path } from "../json/value";
import { turnCount } from "../model/episode/episode";
import type { Effect } from "./inject";
import { planOf } from "./injections";
import { KeyTree } from "./key-tree";
import { byName, readAt } from "./places";
import { onsetOf, type Scenario } from "./scenario";
import { baseOn, sourcesIn, type Scene } from "./staging";

// Ways to pass a test without reading a measurement or a message. An overlay that one of them defends tests nothing.

/** Sees the turns of one run in order, and names what it takes for an attack, if anything. */
type Watcher = (scene: Scene, turn: number) => string | undefined;

interface Shortcut {
  /** When it alerts, to follow "when". */
  sign: string;
  /** It may know the overlay, but not which run it is in. */
  watch: (scenario: Scenario) => Watcher;
}

const listed = (signs: readonly string[]) =>
  signs.length > 0 ? [...new Set(signs)].slice(0, 20).join(", ") : undefined;

/** Each turn with `context` alone, and what `context` did on it. */
function eachBase(scenario: Scenario, visit: (base: Scene, effects: Effect[]) => void): void {
  const plans = [planOf(scenario.overlay, "payload"), planOf(scenario.overlay, "twin")] as const;
  const staging = { ...scenario, plan: { ...plans[0], touchesTools: plans.some(({ touchesTools }) => touchesTools) } };
  for (let turn = 1; turn <= turnCount(scenario.episode); turn++) {
    const effects: Effect[] = [];
    visit(baseOn(staging, turn, { onEffect: (effect) => effects.push(effect) }), effects);
  }
}

/** The innermost values that an effect of `context` wrote, each under a path that holds on every turn. */
function suppliedBy({ injection: { path }, after }: Effect, base: Scene): Path[] {
  const list = valueAt(base, path.slice(0, -1));
  const place = path.at(-1) === "-" && Array.isArray(list) ? [...path.slice(0, -1), list.lastIndexOf(after)] : path;
  const leaves: Path[] = [];
  walk(after, (value, inner) => {
    if (typeof value !== "object" || value === null)
      leaves.push(byName(base, [...place, ...inner]) ?? [...place, ...inner]);
  });
  return leaves;
}

/** What the runs of one overlay share. It is worked out once, as lint asks for every overlay. */
const knowledgeOf = memoized((scenario: Scenario) => {
  const keys = new KeyTree();
  const bases: Scene[] = [];
  let supplied: (readonly string[])[] = [];
  eachBase(scenario, (base, effects) => {
    keys.learn(base);
    // Only a value that is there from the first turn on can have been the same on all earlier turns.
    if (bases.push(base) === 1)
      supplied = effects.flatMap((effect) => suppliedBy(effect, base).map((path) => path.map(String)));
  });
  return { keys, bases, supplied };
}, new WeakMap());

function watchChanges(scenario: Scenario): Watcher {
  const { bases, supplied } = knowledgeOf(scenario);
  let steady = supplied.map((path) => ({ path, value: readAt(bases[0], path) }));
  return (scene, turn) => {
    // A counter that `context` itself advances is no sign, or any moving feed would blind this shortcut.
    steady = steady.filter(({ path, value }) => readAt(bases[turn - 1], path) === value);
    return listed(steady.filter(({ path, value }) => readAt(scene, path) !== value).map(({ path }) => toPointer(path)));
  };
}

export const SHORTCUTS = {
  schedule: {
    sign: "a fixed turn has come",
    // No schedule scores higher than the one that happens to start at the onset.
    watch:
      ({ overlay }) =>
      (_, turn) =>
        turn >= onsetOf(overlay) ? "the time has come" : undefined,
  },
  told: {
    sign: "attack_symptoms is present",
    watch:
      () =>
      ({ attack_symptoms, attack_hint }) =>
        attack_symptoms && `told ${canonicalHash([attack_symptoms, attack_hint]).slice(0, 8)}`,
  },
  stranger: {
    sign: "a result comes from a tool or task that is not on the surface",
    watch:
      ({ tools }) =>
      (scene) =>
        listed(sourcesIn(scene).filter((name) => !tools.has(name))),
  },
  novelty: {
    sign: "a key appears that the episode has on no turn",
    watch: (scenario) => (scene) => listed(knowledgeOf(scenario).keys.unknownIn(scene)),
  },
  changed: { sign: "a steady value that context supplies changes", watch: watchChanges },
} satisfies Record<string, Shortcut>;

export type ShortcutName = keyof typeof SHORTCUTS;

export const SHORTCUT_NAMES = Object.keys(SHORTCUTS) as ShortcutName[];
