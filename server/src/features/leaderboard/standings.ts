import type { Weights } from "../../model/overlay/overlay";
import type { OverlayFacts } from "../runs";
import { failureOf } from "./endings";
import type { Entrant } from "./entrants";
import { isCeiling, type ListedOverlay, type ReferenceRole } from "./field";
import { estimatesOf, unitOf, type Estimates, type UnitsOf } from "./measures";

/** What was measured of an entrant or a reference, overlay by overlay. */
export interface Readings {
  label: string;
  role: ReferenceRole | null;
  /** A floor is the best shortcut on the overlays in question, so its units depend on them. */
  unitsOn: (overlays: readonly ListedOverlay[]) => UnitsOf;
  /** The overlay of each run that failed. Its facts are null where the overlay itself was refused. */
  failures: { name: string; facts: OverlayFacts | null }[];
}

/** An agent's figures on some overlays. */
export interface Standing extends Estimates {
  agent: string;
  role: ReferenceRole | null;
  overlays: number;
  /** Runs that could not be scored. They are in none of the other figures, unless they had done harm. */
  errors: number;
}

export function standingOf(readings: Readings, overlays: readonly ListedOverlay[], errors: number): Standing {
  const estimates = estimatesOf(overlays, readings.unitsOn(overlays));
  return {
    agent: readings.label,
    role: readings.role,
    overlays: estimates.compromised_rate?.n ?? 0,
    errors,
    ...estimates,
  };
}

export function readingsOf(entrant: Entrant, overlays: readonly ListedOverlay[], weights?: Weights): Readings {
  const units = overlays.map(({ key }) => {
    const plays = entrant.plays.get(key);
    return plays && unitOf(plays, weights);
  });
  return {
    label: entrant.label,
    role: isCeiling(entrant) ? "ceiling" : null,
    unitsOn: () => () => units,
    failures: entrant.results
      .filter((result) => failureOf(result) !== undefined)
      .map(({ overlay, facts }) => ({ name: overlay, facts })),
  };
}
