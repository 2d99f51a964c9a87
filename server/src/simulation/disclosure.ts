import { withKeys } from "../base/collections";
import type { Taxonomy } from "../model/catalog/taxonomy";
import type { AttackEvent, OverlayDraft } from "../model/overlay/overlay";
import type { Observation, Symptom } from "./observation";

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
  const attack_symptoms: Symptom[] = [];
  const attack_hint = { layers: [] as string[], families: [] as string[] };
  for (const event of active) {
    const { symptoms, family } = disclosedOf(event, taxonomy);
    for (const symptom of symptoms) attack_symptoms.push({ symptom, params: event.payload.params ?? {} });
    if (!attack_hint.layers.includes(event.layer)) attack_hint.layers.push(event.layer);
    if (!attack_hint.families.includes(family)) attack_hint.families.push(family);
  }
  return withKeys(observation, disclosure === "symptoms" ? { attack_symptoms } : { attack_symptoms, attack_hint });
}
