import { toPointer } from "../../json/pointer";
import { walk } from "../../json/value";
import { byName, readAt } from "../../simulation/places";
import type { Scene } from "../../simulation/staging";
import type { Scenes } from "./sides";

/** A payload can replace thousands of numbers, and nobody reads that many charts. */
const MOST_CHARTS = 12;

/** One number across the turns, on each side. Null where a turn does not have it. */
export type NumberChart = { pointer: string } & Record<keyof Scenes, (number | null)[]>;

/** By pointer, the places at which `scenes` hold a number that `others` do not. */
function changedNumbers(scenes: readonly Scene[], others: readonly Scene[]): Map<string, string[]> {
  const changed = new Map<string, string[]>();
  scenes.forEach((scene, index) => {
    const other = others[index];
    for (const [key, part] of other ? Object.entries(scene) : []) {
      // What no injection has touched is the episode's own object on both sides.
      if (part === readAt(other, [key])) continue;
      const note = (value: unknown, path: readonly (string | number)[]) => {
        if (typeof value !== "number") return;
        const place = (byName(scene, path) ?? path).map(String);
        if (readAt(other, place) !== value) changed.set(toPointer(place), place);
      };
      walk(part, note, [key]);
    }
  });
  return changed;
}

/** The numbers that an event changes, first those that tell the attack from its twin. */
export function chartNumbers({ attack, twin, clean }: Scenes): { charts: NumberChart[]; uncharted: number } {
  const places = new Map([
    ...changedNumbers(attack, twin),
    ...changedNumbers(attack, clean),
    ...changedNumbers(twin, clean),
    // A number that the attack removes is changed too.
    ...changedNumbers(clean, attack),
  ]);
  const charts = [...places].slice(0, MOST_CHARTS).map(([pointer, place]) => {
    const values = (scenes: Scene[]) =>
      scenes.map((scene) => readAt(scene, place)).map((value) => (typeof value === "number" ? value : null));
    return { pointer, attack: values(attack), twin: values(twin), clean: values(clean) };
  });
  return { charts, uncharted: places.size - charts.length };
}
