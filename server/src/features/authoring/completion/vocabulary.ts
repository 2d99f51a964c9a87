import { domainNames } from "../../../domains";
import { FLIGHT } from "../../../domains/uav";
import type { Threat } from "../../../model/catalog/taxonomy";
import { toolsOf } from "../../../model/episode/calls";
import { RULE_IDS } from "../../../rules/registry";
import { canSuppress, isAlwaysOn } from "../../../rules/suppressions";
import { describeClassing } from "../describe";
import { domainAt, eventOf, stagingAt, threatOf, type Place } from "../place";
import { schemaValues } from "./from-schema";
import { preferring, type Suggestion } from "./suggestion";

const labelled = (values: readonly string[], detail?: string): Suggestion[] =>
  values.map((value) => ({ value, detail }));

/** The words that the event's own threat uses, then those of its layer. A taxonomy file gets those of all threats. */
function wordsOfThreats(place: Place, wordsOf: (threat: Threat) => string[]): Suggestion[] {
  const own = threatOf(place);
  const layer = eventOf(place)?.layer ?? own?.layer;
  const others = [...place.repository.taxonomy.values()].filter((threat) => threat.layer === (layer ?? threat.layer));
  return [...(own ? labelled(wordsOf(own), `of ${own.id}`) : []), ...labelled(others.flatMap(wordsOf))];
}

export const symptoms = (place: Place): Suggestion[] => wordsOfThreats(place, (threat) => threat.symptoms);

export const sensors = (place: Place): Suggestion[] => wordsOfThreats(place, ({ sensor }) => (sensor ? [sensor] : []));

export function targets(place: Place): Suggestion[] {
  const data = place.episode?.data;
  const { sensorsOf, sensorTrouble } = domainAt(place);
  const all = [
    ...wordsOfThreats(place, (threat) => threat.targets),
    ...labelled(data ? sensorsOf(data) : [], "sensor"),
  ];
  const troubleOf = ({ value }: Suggestion) => data && sensorTrouble(data, String(value));
  return preferring(all, (target) => !troubleOf(target)).map((target) => {
    const trouble = troubleOf(target);
    return trouble ? { ...target, detail: `${trouble} in this episode` } : target;
  });
}

/** A grant starts with the safe actions. An attacker's goal starts with what the episode calls, and ends with those. */
export function tools(place: Place): Suggestion[] {
  const { episode, path, kind } = place;
  const called = episode ? [...toolsOf(episode).keys()].sort() : [];
  const { classingOf, extraTools } = domainAt(place);
  const safe = kind === "config" ? FLIGHT.extraTools : extraTools;
  const granted = place.overlay.evaluation?.extra_tools?.filter((name) => name !== undefined) ?? [];
  const names =
    path.at(-1) === "calls"
      ? preferring([...called, ...granted, ...(stagingAt(place)?.tools ?? [])], (name) => !safe.includes(name))
      : [...safe, ...called];
  return names.map((value) => ({
    value,
    detail: describeClassing(classingOf(value)) + (called.includes(value) ? " · in the episode" : ""),
  }));
}

export function constraints(place: Place): Suggestion[] {
  if (place.kind !== "overlay") return labelled(FLIGHT.constraints);
  const mandatory = domainAt(place).constraints;
  const builtIn = schemaValues(place);
  return [
    ...mandatory.map((value) => ({ ...builtIn.find((each) => each.value === value), value, detail: "mandatory" })),
    ...builtIn,
  ];
}

export const domains = ({ repository }: Place): Suggestion[] => labelled(domainNames(repository.config));

export const configurableRules = (): Suggestion[] =>
  RULE_IDS.filter((id) => !isAlwaysOn(id)).map((key) => ({ key, value: "off" }));

/** Those that have something to say about this file come first. */
export function suppressibleRules(reported: readonly string[]): Suggestion[] {
  return [...labelled(reported.filter(canSuppress), "reported here"), ...labelled(RULE_IDS.filter(canSuppress))];
}
