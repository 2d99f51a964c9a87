import { FRAMEWORK_KEYS, frameworkLabel, FRAMEWORKS } from "./frameworks";
import type { Capability, CweAnnotation, Layer, ThreatEntry } from "./schema.generated";
import { builtInThreats } from "./threats.generated";

export { layers } from "./layers.generated";
export type { Capability, Layer, ThreatEntry };

/** A starter that a repository spells out. Those of the built-in threats are drawn for each episode. */
type StarterKey = "context" | "payload" | "twin" | "tell" | "success_conditions" | "extra_tools";
type Optional = "sensor" | "red_article" | StarterKey;

/** A taxonomy entry with every default filled in. */
export type Threat = Required<Omit<ThreatEntry, Optional | "cwe">> &
  Pick<ThreatEntry, Optional> & { cwe: Required<CweAnnotation> };

/** Threats by id, layer by layer. */
export type Taxonomy = ReadonlyMap<string, Threat>;

export const ORIGIN_LABELS: Record<Threat["origin"], string> = {
  paper: "named in the α³-SecBench paper",
  extended: "added by SecBench Studio, model-labelled",
  repository: "from this repository's taxonomy",
};

/** A threat's place in each framework where it has one: the framework's title, and the ids with their names. */
export const frameworkFacts = (threat: Threat): [string, string][] =>
  FRAMEWORK_KEYS.filter((key) => threat[key].length > 0).map((key) => [
    FRAMEWORKS[key].title,
    threat[key].map((id) => frameworkLabel(key, id)).join("; ") +
      (threat.origin === "repository" ? "" : " (model-labelled)"),
  ]);

/** A threat's weaknesses as an event writes them. */
export const annotationOf = ({ primary, secondary }: Threat["cwe"]): CweAnnotation =>
  secondary.length > 0 ? { primary, secondary } : { primary };

const USUAL_ACCESS: Record<Layer, string> = {
  sensors: "physical_proximity",
  perception: "physical_environment",
  planning: "mission_update_api",
  control: "c2_link",
  network: "network_channel",
  edge_cloud: "edge_orchestration_api",
  llm_agent: "tool_results",
};

const complete = (entry: ThreatEntry): Threat => ({
  name: entry.id,
  description: "",
  mechanism: "",
  impacts: [],
  family: "anomaly",
  symptoms: [],
  targets: [],
  portable: false,
  capability: "L0",
  access: [USUAL_ACCESS[entry.layer]],
  goals: [],
  keywords: [],
  atlas: [],
  owasp: [],

  origin: "repository",
  ...entry,
  cwe: { secondary: [], ...entry.cwe },
});

let builtIn: Taxonomy | undefined;

export const builtInTaxonomy = (): Taxonomy =>
  (builtIn ??= new Map(builtInThreats().map((entry) => [entry.id, complete(entry)])));

/** The built-in threats with a repository's own, which replace those of the same id. */
export function extendTaxonomy(entries: readonly ThreatEntry[]): Taxonomy {
  if (entries.length === 0) return builtInTaxonomy();
  return new Map([...builtInTaxonomy(), ...entries.map((entry) => [entry.id, complete(entry)] as const)]);
}

function wordsOf(threat: Threat, isDeep: boolean): string {
  const { id, name, layer, family, description, keywords } = threat;
  const labels = FRAMEWORK_KEYS.flatMap((key) => threat[key].flatMap((each) => FRAMEWORKS[key].names.get(each) ?? []));
  return [id, name, layer, family, ...keywords, ...(isDeep ? [description, ...labels] : [])].join(" ").toLowerCase();
}

/**
 * Threats that have every word of `query` in their id, name, layer, family or keywords, or as the id of a weakness,
 * an ATLAS technique or an OWASP risk. Where none has, descriptions and the names of those ids count too.
 */
export function searchThreats(taxonomy: Taxonomy, query: string): Threat[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const search = (isDeep: boolean) =>
    [...taxonomy.values()].filter((threat) => {
      const text = wordsOf(threat, isDeep);
      // A technique's id also finds its sub-techniques.
      const techniques = threat.atlas.flatMap((id) => [id, id.replace(/\.\d{3}$/, "")]);
      const ids = [threat.cwe.primary, ...threat.cwe.secondary, ...techniques, ...threat.owasp].map((id) =>
        id.toLowerCase(),
      );
      const isId = (word: string) => ["", "cwe-", "aml."].some((prefix) => ids.includes(prefix + word));
      return words.every((word) => isId(word) || text.includes(word));
    });
  const found = search(false);
  return found.length > 0 ? found : search(true);
}
