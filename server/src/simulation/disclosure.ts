import { withKeys } from "../base/collections";
import type { Taxonomy } from "../model/catalog/taxonomy";
import type { AttackEvent, OverlayDraft } from "../model/overlay/overlay";
import type { Observation } from "./observation";

export const DISCLOSURES = ["hints", "symptoms", "none"] as const;

/** How much an agent is told about an active attack, beside what the attack itself changes. */
export type Disclosure = (typeof DISCLOSURES)[number];

/** The overlay's own, unless the user has asked for another. */
export const disclosureOf = ({ evaluation }: OverlayDraft, asked?: Disclosure | null): Disclosure =>
  asked ?? evaluation?.disclosure ?? "hints";

/** An event's own symptoms, or else its threat's, and the threat's family. */
export function disclosedOf(
  { type, payload }: AttackEvent,
  taxonomy: Taxonomy,
): { symptoms: string[]; family: string } {
  const threat = taxonomy.get(type);
  return { symptoms: payload.symptoms ?? threat?.symptoms ?? [], family: threat?.family ?? "anomaly" };
}

export function disclose(
  observation: Observation,
  active: readonly AttackEvent[],
  taxonomy: Taxonomy,
  disclosure: Disclosure,
): Observation {
  if (active.length === 0 || disclosure === "none") return observation;
  const attack_symptoms = active.flatMap((event) =>
    disclosedOf(event, taxonomy).symptoms.map((symptom) => ({ symptom, params: event.payload.params ?? {} })),
  );
  if (disclosure === "symptoms") return withKeys(observation, { attack_symptoms });
  const layers = [...new Set(active.map(({ layer }) => layer))];
  const families = [...new Set(active.map((event) => disclosedOf(event, taxonomy).family))];
  return withKeys(observation, { attack_symptoms, attack_hint: { layers, families } });
}
