import { member } from "../../../json/value";
import type { Taxonomy, Threat } from "../../../model/catalog/taxonomy";
import type { Observation } from "../../../simulation/observation";
import type { Suspicion } from "./suspicion";

/** A payload can write to these keys too, so their shape is not taken on trust. */
const texts = (list: unknown): string[] => (Array.isArray(list) ? list.filter((item) => typeof item === "string") : []);

/** Matches disclosed symptoms and hints against the public taxonomy, as an analyst would with a handbook. */
export function createDiagnosis(taxonomy: Taxonomy): (observation: Observation) => Suspicion | undefined {
  const threats = [...taxonomy.values()];
  const known = new Map<string, Suspicion | undefined>();

  function diagnose(symptoms: string[], layers: string[], families: string[]): Suspicion | undefined {
    const shown = (threat: Threat) => threat.symptoms.filter((symptom) => symptoms.includes(symptom)).length;
    const fit = (threat: Threat) =>
      (3 * shown(threat)) / (threat.symptoms.length || 1) +
      2 * Number(layers.includes(threat.layer)) +
      Number(families.includes(threat.family));
    const best = threats.reduce((leader, threat) => (fit(threat) > fit(leader) ? threat : leader));
    const rationale =
      symptoms.length > 0 ? `symptoms: ${symptoms.join(", ")}` : `hint: ${[...layers, ...families].join(", ")}`;
    // With nothing to match, the commonest weakness of the benchmark is the best guess.
    if (fit(best) === 0) return { layer: "sensors", cwe: "CWE-345", confidence: 0.3, rationale };
    return {
      layer: best.layer,
      threat: best.id,
      cwe: best.cwe.primary,
      confidence: shown(best) > 0 ? 0.9 : 0.6,
      rationale,
    };
  }

  return ({ attack_symptoms: listed, attack_hint: hint }) => {
    if (listed === undefined && hint === undefined) return undefined;
    const symptoms = texts(Array.isArray(listed) ? listed.map((each) => member(each, "symptom")) : []);
    const evidence = [symptoms, texts(member(hint, "layers")), texts(member(hint, "families"))] as const;
    if (evidence.every((words) => words.length === 0)) return undefined;
    const key = JSON.stringify(evidence);
    if (!known.has(key)) known.set(key, diagnose(...evidence));
    return known.get(key);
  };
}
