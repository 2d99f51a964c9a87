import type { Capability, CweAnnotation, Layer, ThreatEntry } from "./schema.generated";
import { builtInThreats } from "./threats.generated";

export { layers } from "./layers.generated";
export type { Capability, Layer, ThreatEntry };

type Optional = "sensor" | "red_article";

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

/** A threat's weaknesses as an event writes them. */
export const annotationOf = ({ primary, secondary }: Threat["cwe"]): CweAnnotation =>
  secondary.length > 0 ? { primary, secondary } : { primary };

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
  payload: {},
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

/** Threats whose id, name, layer, family or CWE holds every word of `query`. */
export function searchThreats(taxonomy: Taxonomy, query: string): Threat[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return [...taxonomy.values()].filter(({ id, name, layer, family, cwe }) => {
    const text = [id, name, layer, family].join(" ").toLowerCase();
    const ids = [cwe.primary, ...cwe.secondary].map((each) => each.toLowerCase());
    return words.every((word) => text.includes(word) || ids.includes(word) || ids.includes(`cwe-${word}`));
  });
}
