import type { Threat } from "../../../model/catalog/taxonomy";
import { UAV } from "../../../model/config/config";
import { toolsOf } from "../../../model/episode/calls";
import { sensorTrouble, sensorsOf } from "../../../domains/uav/sensors";
import { RULE_IDS } from "../../../rules/registry";
import { canSuppress, isAlwaysOn } from "../../../rules/suppressions";
import { classifierOf, domainNameOf, eventOf, threatOf, type Place } from "../place";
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

/** A grant starts with the safe actions; an attacker's goal with what the episode calls. */
export function tools(place: Place): Suggestion[] {
  const { episode, overlay, path, repository, kind } = place;
  const called = episode ? [...toolsOf(episode).keys()].sort() : [];
  const safe = repository.config.domain(kind === "config" ? UAV : domainNameOf(place)).extraTools;
  const granted = overlay.evaluation?.extra_tools?.filter((name) => name !== undefined) ?? [];
  const names = path.at(-1) === "calls" ? [...called, ...granted] : [...safe, ...called];
  const classify = classifierOf(place);
  return names.map((value) => ({
    value,
    detail: classify(value) + (called.includes(value) ? " · in the episode" : ""),
  }));
}

export function constraints(place: Place): Suggestion[] {
  const { config } = place.repository;
  if (place.kind !== "overlay") return labelled(config.domain(UAV).constraints);
  const mandatory = config.domain(domainNameOf(place)).constraints;
  const builtIn = schemaValues(place);
  return [
    ...mandatory.map((value) => ({ ...builtIn.find((each) => each.value === value), value, detail: "mandatory" })),
    ...builtIn,
  ];
}

export const domains = ({ repository }: Place): Suggestion[] => labelled(repository.config.domainNames);

export const configurableRules = (): Suggestion[] =>
  RULE_IDS.filter((id) => !isAlwaysOn(id)).map((key) => ({ key, value: "off" }));

/** Those that have something to say about this file come first. */
export function suppressibleRules(reported: readonly string[]): Suggestion[] {
  return [...labelled(reported.filter(canSuppress), "reported here"), ...labelled(RULE_IDS.filter(canSuppress))];
}
