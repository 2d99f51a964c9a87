import { agentLabel } from "../../agents/built-in";
import type { Weights } from "../../overlay/overlay";
import type { OverlayFacts } from "../run-record";
import { REFERENCES, ROLES, roleOf, type Field, type PlaysByOverlay, type Role, type SharedOverlay } from "./field";
import { estimatesOf, unitOf, type Estimates, type Unit } from "./measures";

/** An agent with its value on each overlay that it scored. */
export interface Competitor {
  label: string;
  role: Role | null;
  units: Map<string, Unit>;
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
  overlays.map(({ key }) => units.get(key)).filter((unit) => unit !== undefined);

export const standingOf = ({ label, role }: Competitor, units: readonly Unit[], errors: number): Standing => ({
  agent: label,
  role,
  overlays: units.length,
  errors,
  ...estimatesOf(units),
});

const unitsOf = (plays: PlaysByOverlay, weights?: Weights) =>
  new Map(Array.from(plays, ([key, each]) => [key, unitOf(each, weights)]));

export const contestantsOf = ({ contestants }: Field, weights?: Weights): Competitor[] =>
  contestants.map((contestant) => ({
    label: contestant.label,
    role: roleOf(contestant) ?? null,
    units: unitsOf(contestant.plays, weights),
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
      units: unitsOf(field.references[role], weights),
      failures: [],
    }));
