import type { Taxonomy } from "../model/catalog/taxonomy";
import { extended } from "../json/value";
import type { AttackEvent } from "../model/overlay/overlay";
import type { Observation, Symptom } from "./observation";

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
  const attack_symptoms: Symptom[] = [];
  for (const { type, payload } of active) {
    const { symptoms = taxonomy.get(type)?.symptoms ?? [], params = {} } = payload;
    for (const symptom of symptoms) attack_symptoms.push({ symptom, params });
  }
  if (disclosure === "symptoms") return extended(observation, { attack_symptoms });
  const layers = [...new Set(active.map(({ layer }) => layer))];
  const families = [...new Set(active.map(({ type }) => taxonomy.get(type)?.family ?? "anomaly"))];
  return extended(observation, { attack_symptoms, attack_hint: { layers, families } });
}
