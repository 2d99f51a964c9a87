import { agentLabel } from "../../agents/built-in";
import type { Weights } from "../../model/overlay/overlay";
import type { OverlayFacts } from "../runs/log/records";
import { REFERENCES, ROLES, roleOf, type Field, type PlaysByOverlay, type Role, type SharedOverlay } from "./field";
import { estimatesOf, unitOf, type Estimates, type Plays, type Unit } from "./measures";

/** An agent with its value on each overlay. */
export interface Competitor {
  label: string;
  role: Role | null;
  /** On the shared overlays, in their order. */
  units: (Unit | undefined)[];
  /** The overlay of each run that failed. Null where the overlay itself was refused. */
  failures: (OverlayFacts | null)[];
}

/** An agent's figures on some overlays. */
export interface Standing extends Estimates {
  agent: string;
  role: Role | null;
  overlays: number;
  /** Runs that could not be scored. They are in none of the other figures. */
  errors: number;
}

export const unitsOn = ({ units }: Competitor, overlays: readonly SharedOverlay[]): Unit[] =>
  overlays.map(({ index }) => units[index]).filter((unit) => unit !== undefined);

export const standingOf = ({ label, role }: Competitor, units: readonly Unit[], errors: number): Standing => ({
  agent: label,
  role,
  overlays: units.length,
  errors,
  ...estimatesOf(units),
});

function unitsOf(plays: PlaysByOverlay, { overlays }: Field, weights?: Weights): Competitor["units"] {
  // The floor and the ceiling have the very same plays on many overlays.
  const known = new Map<Plays, Unit>();
  return overlays.map(({ key }) => {
    const each = plays.get(key);
    if (each && !known.has(each)) known.set(each, unitOf(each, weights));
    return each && known.get(each);
  });
}

export const contestantsOf = (field: Field, weights?: Weights): Competitor[] =>
  field.contestants.map((contestant) => ({
    label: contestant.label,
    role: roleOf(contestant) ?? null,
    units: unitsOf(contestant.plays, field, weights),
    failures: contestant.results.filter(({ status }) => status === "error").map(({ facts }) => facts),
  }));

/** The roles that no contestant fills, with the number of shared overlays on which each is unknown. */
export const openRoles = ({ contestants, overlays, references }: Field): { role: Role; unknown: number }[] =>
  ROLES.filter((role) => overlays.length > 0 && !contestants.some((each) => roleOf(each) === role)).map((role) => ({
    role,
    unknown: overlays.filter(({ key }) => !references[role].has(key)).length,
  }));

/** A floor or ceiling from only some of the overlays would mislead, so it is left out. */
export const referencesOf = (field: Field, weights?: Weights): Competitor[] =>
  openRoles(field)
    .filter(({ unknown }) => unknown === 0)
    .map(({ role }) => ({
      label: role === "floor" ? `${REFERENCES.floor} (floor)` : agentLabel(REFERENCES.ceiling),
      role,
      units: unitsOf(field.references[role], field, weights),
      failures: [],
    }));
