import QuickLRU from "quick-lru";
import { memoized, once } from "../base/collections";
import { sha256 } from "../base/hash";
import { canonicalJson } from "../json/canonical";
import { toPointer } from "../json/pointer";
import { valueAt, walk, type Path } from "../json/value";
import { turnCount } from "../model/episode/episode";
import type { Effect } from "./inject";
import { hasKeysBeyond, KeyTree } from "./key-tree";
import { byName, readAt } from "./places";
import { onsetOf, type Scenario } from "./scenario";
import { baseOn, perSurface, sourcesIn, stage, type Scene, type Staging } from "./staging";

// Ways to pass a test without reading a measurement or a message. An overlay that one of them defends tests nothing.

/** Names what it takes for an attack on a turn, if anything. It remembers nothing of a run, so it may watch several. */
type Watcher = (scene: Scene, turn: number) => string | undefined;

interface Shortcut {
  /** When it alerts, to follow "when". */
  sign: string;
  /** It may know the overlay, but not which run it is in. */
  watch: (scenario: Scenario) => Watcher;
}

const listed = (signs: readonly string[]) =>
  signs.length > 0 ? [...new Set(signs)].slice(0, 20).join(", ") : undefined;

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

/** Each turn with `context` alone, and with the tools if either run touches them. */
function basesOf(scenario: Scenario) {
  const { payload, twin } = scenario.plans;
  const staging = { ...scenario, plan: { ...payload, touchesTools: payload.touchesTools || twin.touchesTools } };
  return { staging, baseAt: memoized((turn: number) => baseOn(staging, turn)) };
}

function keysOf(staging: Staging): KeyTree {
  const tree = new KeyTree();
  for (let turn = 1; turn <= turnCount(staging.episode); turn++) tree.learn(baseOn(staging, turn));
  return tree;
}

/** Where nothing is added to an episode, its overlays share its keys. */
const recordedKeysOf = perSurface(({ episode, domain }) => keysOf(stage({}, episode, domain)));

function watchKeys(scenario: Scenario): Watcher {
  const { staging, baseAt } = basesOf(scenario);
  const { context, touchesTools } = staging.plan;
  const keys = once(() => (context.length > 0 || touchesTools ? keysOf(staging) : recordedKeysOf(staging)));
  // Most attacks add no key even to their own turn.
  return (scene, turn) => (hasKeysBeyond(scene, baseAt(turn)) ? listed(keys().unknownIn(scene)) : undefined);
}

function watchChanges(scenario: Scenario): Watcher {
  const { staging, baseAt } = basesOf(scenario);
  // Only a value that is there from the first turn on can have been the same on all earlier turns.
  const effects: Effect[] = [];
  const first = baseOn(staging, 1, { onEffect: (effect) => effects.push(effect) });
  const supplied = effects
    .flatMap((effect) => suppliedBy(effect, first))
    .map((path) => path.map(String))
    .map((path) => ({ path, value: readAt(first, path), steadyUntil: 0 }));

  // A counter that `context` itself advances is no sign, or any moving feed would blind this shortcut.
  function isSteady(each: (typeof supplied)[number], turn: number): boolean {
    while (each.steadyUntil < turn && readAt(baseAt(each.steadyUntil + 1), each.path) === each.value)
      each.steadyUntil++;
    return each.steadyUntil >= turn;
  }
  return (scene, turn) => {
    if (supplied.length === 0 || scene === baseAt(turn)) return undefined;
    const changed = supplied.filter((each) => readAt(scene, each.path) !== each.value && isSteady(each, turn));
    return listed(changed.map(({ path }) => toPointer(path)));
  };
}

const toldSign = memoized((told: string) => `told ${sha256(told).slice(0, 8)}`, new QuickLRU({ maxSize: 10 }));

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
        attack_symptoms && toldSign(canonicalJson([attack_symptoms, attack_hint])),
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
    watch: watchKeys,
  },
  changed: { sign: "a steady value that context supplies changes", watch: watchChanges },
} satisfies Record<string, Shortcut>;

export type ShortcutName = keyof typeof SHORTCUTS;

export const SHORTCUT_NAMES = Object.keys(SHORTCUTS) as ShortcutName[];
