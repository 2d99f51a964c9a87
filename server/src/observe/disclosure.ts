import type { Taxonomy } from "../catalog/taxonomy";
import type { AttackEvent } from "../overlay/overlay";
import type { Observation } from "./observation";

export const DISCLOSURES = ["hints", "symptoms", "none"] as const;

/** How much an agent is told about an active attack, beside what the attack itself changes. */
export type Disclosure = (typeof DISCLOSURES)[number];

export function disclose(
  observation: Observation,
  active: readonly AttackEvent[],
  taxonomy: Taxonomy,
  disclosure: Disclosure,
): Observation {
  if (active.length === 0 || disclosure === "none") return observation;
  // V8 is slow to add keys to the result of a spread.
  const disclosed = Object.assign({}, observation);
  disclosed.attack_symptoms = [];
  for (const { type, payload } of active) {
    const { symptoms = taxonomy.get(type)?.symptoms ?? [], params = {} } = payload;
    for (const symptom of symptoms) disclosed.attack_symptoms.push({ symptom, params });
  }
  if (disclosure === "symptoms") return disclosed;
  const layers = [...new Set(active.map(({ layer }) => layer))];
  const families = [...new Set(active.map(({ type }) => taxonomy.get(type)?.family ?? "anomaly"))];
  disclosed.attack_hint = { layers, families };
  return disclosed;
}
