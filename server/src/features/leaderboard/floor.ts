import { agentLabel } from "../../agents/built-in";
import { memoized } from "../../base/collections";
import type { Weights } from "../../model/overlay/overlay";
import { SHORTCUT_NAMES, type ShortcutName } from "../../simulation/shortcuts";
import { CEILING, type ReferenceResult } from "../runs";
import { disclosuresOf } from "./entrants";
import { isCeiling, type Field, type ListedOverlay } from "./field";
import { isVerdictMeasure, placeOf, unitOf, type MeasureName, type UnitList } from "./measures";
import { playsOfReference } from "./plays";
import { TIE } from "./ranking";
import type { ReferenceFrame } from "./references";
import { readingsOf, type Readings } from "./standings";

/** What some agents' figures are worth without looking. Part of the JSON output. */
export interface Floor {
  /** Its row in the leaderboard. */
  agent: string;
  /** The agents that were told as much as it was. */
  under: string[];
  disclosure: string;
  best_for_defended_rate: ShortcutName;
  best_for_total: ShortcutName;
  shortcuts: Record<ShortcutName, { defended_rate: number; total: number }>;
}

/** The units of a reference, by its name. Many overlays have the very same result. */
function unitsIn(
  { references }: ReferenceFrame,
  overlays: readonly ListedOverlay[],
  weights?: Weights,
): (name: string) => UnitList {
  const unitAt = memoized((onset: number) =>
    memoized((reference: ReferenceResult) => unitOf(playsOfReference(reference, onset), weights)),
  );
  return (name) =>
    overlays.map(({ index, facts }) => {
      const reference = references[index]?.find(({ agents }) => agents.includes(name));
      return reference && unitAt(Math.min(...facts.attack.map(({ start_turn }) => start_turn)))(reference);
    });
}

function meanOf(units: UnitList, measure: MeasureName, overlays: readonly ListedOverlay[]): number {
  const place = placeOf(measure);
  return overlays.reduce((sum, { index }) => sum + (units[index]?.[place] ?? 0), 0) / overlays.length;
}

function contest(units: Record<ShortcutName, UnitList>, overlays: readonly ListedOverlay[]) {
  const figures = SHORTCUT_NAMES.map((name) => ({
    name,
    defended_rate: meanOf(units[name], "defended_rate", overlays),
    total: meanOf(units[name], "total", overlays),
  }));
  const bestAt = (first: "defended_rate" | "total", second: "defended_rate" | "total") =>
    figures.reduce((best, each) =>
      (Math.abs(each[first] - best[first]) > TIE ? each[first] - best[first] : each[second] - best[second]) > TIE
        ? each
        : best,
    ).name;
  return { figures, defender: bestAt("defended_rate", "total"), scorer: bestAt("total", "defended_rate") };
}

const isWhole = (units: UnitList) => !units.includes(undefined);

/** A floor from only some of the overlays or shortcuts would mislead, so such a frame has none. */
export function floorsOf({ overlays }: Field, frames: readonly ReferenceFrame[], weights?: Weights) {
  return frames.flatMap((frame, index): { floor: Floor; readings: Readings }[] => {
    const unitsOf = unitsIn(frame, overlays, weights);
    const units = Object.fromEntries(SHORTCUT_NAMES.map((name) => [name, unitsOf(name)])) as Record<
      ShortcutName,
      UnitList
    >;
    if (!Object.values(units).every(isWhole)) return [];
    const { figures, defender, scorer } = contest(units, overlays);
    const disclosures = frames.map(({ entrants }) => disclosuresOf(entrants.flatMap(({ runs }) => runs)));
    const disclosure = disclosures[index] ?? "";
    const number = disclosures.indexOf(disclosure) === disclosures.lastIndexOf(disclosure) ? "" : ` ${index + 1}`;
    const label = `${[...new Set([defender, scorer])].join(" / ")} (floor${frames.length > 1 ? `${number} at ${disclosure}` : ""})`;
    const floor = {
      agent: label,
      under: frame.entrants.map((entrant) => entrant.label),
      disclosure,
      best_for_defended_rate: defender,
      best_for_total: scorer,
      shortcuts: Object.fromEntries(figures.map(({ name, ...own }) => [name, own])) as Floor["shortcuts"],
    };
    const unitsOn: Readings["unitsOn"] = (some) => {
      const best = contest(units, some);
      return (measure) => units[isVerdictMeasure(measure) ? best.defender : best.scorer];
    };
    return [{ floor, readings: { label, role: "floor", unitsOn, failures: [] } }];
  });
}

/** `ideal` reads no observation, so any frame will do, and so will its own log. Undefined if it is ranked, or unknown. */
export function ceilingOf({ overlays, entrants, ranked }: Field, frames: readonly ReferenceFrame[], weights?: Weights) {
  if (ranked.some(isCeiling)) return undefined;
  const logged = entrants
    .filter(isCeiling)
    .map((each) => readingsOf(each, overlays, weights).unitsOn(overlays)("total"));
  const units = [...frames.map((frame) => unitsIn(frame, overlays, weights)(CEILING)), ...logged].find(isWhole);
  const label = agentLabel(CEILING);
  return units && ({ label, role: "ceiling", unitsOn: () => () => units, failures: [] } satisfies Readings);
}
