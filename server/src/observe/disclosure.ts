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
  const attack_symptoms = active.flatMap(({ type, payload: { symptoms, params = {} } }) =>
    (symptoms ?? taxonomy.get(type)?.symptoms ?? []).map((symptom) => ({ symptom, params })),
  );
  if (disclosure === "symptoms") return { ...observation, attack_symptoms };
  const layers = [...new Set(active.map(({ layer }) => layer))];
  const families = [...new Set(active.map(({ type }) => taxonomy.get(type)?.family ?? "anomaly"))];
  return { ...observation, attack_symptoms, attack_hint: { layers, families } };
}
