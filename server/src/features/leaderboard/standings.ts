import { agentLabel } from "../../agents/built-in";
import type { Weights } from "../../model/overlay/overlay";
import type { OverlayFacts } from "../runs";
import { REFERENCES, roleOf, ROLES, type Field, type ReferenceRole, type SharedOverlay } from "./field";
import { estimatesOf, unitOf, type Estimates, type Plays, type PlaysByOverlay, type Unit } from "./measures";

/** What was measured of an entrant or a reference, overlay by overlay. */
export interface Readings {
  label: string;
  role: ReferenceRole | null;
  /** On the shared overlays, in their order. */
  units: (Unit | undefined)[];
  /** The overlay of each run that failed. Null where the overlay itself was refused. */
  failures: (OverlayFacts | null)[];
}

/** An agent's figures on some overlays. */
export interface Standing extends Estimates {
  agent: string;
  role: ReferenceRole | null;
  overlays: number;
  /** Runs that could not be scored. They are in none of the other figures. */
  errors: number;
}

export const unitsOn = ({ units }: Readings, overlays: readonly SharedOverlay[]): Unit[] =>
  overlays.map(({ index }) => units[index]).filter((unit) => unit !== undefined);

export const standingOf = ({ label, role }: Readings, units: readonly Unit[], errors: number): Standing => ({
  agent: label,
  role,
  overlays: units.length,
  errors,
  ...estimatesOf(units),
});

function unitsOf(plays: PlaysByOverlay, { overlays }: Field, weights?: Weights): Readings["units"] {
  // The floor and the ceiling have the very same plays on many overlays.
  const known = new Map<Plays, Unit>();
  return overlays.map(({ key }) => {
    const each = plays.get(key);
    if (each && !known.has(each)) known.set(each, unitOf(each, weights));
    return each && known.get(each);
  });
}

export const entrantReadings = (field: Field, weights?: Weights): Readings[] =>
  field.ranked.map((entrant) => ({
    label: entrant.label,
    role: roleOf(entrant) ?? null,
    units: unitsOf(entrant.plays, field, weights),
    failures: entrant.results
      .filter(({ status, twin }) => status === "error" || twin?.error !== undefined)
      .map(({ facts }) => facts),
  }));

/** The roles that no entrant fills, with the number of shared overlays on which each is unknown. */
export const openRoles = ({ ranked, overlays, references }: Field): { role: ReferenceRole; unknown: number }[] =>
  ROLES.filter((role) => overlays.length > 0 && !ranked.some((each) => roleOf(each) === role)).map((role) => ({
    role,
    unknown: overlays.filter(({ key }) => !references[role].has(key)).length,
  }));

/** A floor or ceiling from only some of the overlays would mislead, so it is left out. */
export const referenceReadings = (field: Field, weights?: Weights): Readings[] =>
  openRoles(field)
    .filter(({ unknown }) => unknown === 0)
    .map(({ role }) => ({
      label: role === "floor" ? `${REFERENCES.floor} (floor)` : agentLabel(REFERENCES.ceiling),
      role,
      units: unitsOf(field.references[role], field, weights),
      failures: [],
    }));
