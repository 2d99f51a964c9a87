import { addTo } from "../../base/collections";
import type { Domain } from "../../domains/domain";
import { cweNumber, findCwe } from "../../model/catalog/cwe";
import { FRAMEWORK_KEYS, FRAMEWORKS, type FrameworkKey } from "../../model/catalog/frameworks";
import { ARTICLES, type Article } from "../../model/catalog/red-articles";
import { layers, type Taxonomy, type Threat } from "../../model/catalog/taxonomy";
import { MOST_EVENTS, weaknessesOf } from "../../model/overlay/overlay";
import { fingerprintOf, identityOf } from "../../simulation/identity";
import type { Scenario } from "../../simulation/scenario";

/** Something that overlays could exercise, and how many do. */
interface Counted {
  id: string;
  overlays: number;
}

export interface Coverable<Item = object> {
  covered: (Counted & Item)[];
  missing: (Counted & Item)[];
}

/** How many of the taxonomy's threats fall under an item, and how many of those are covered. */
interface ThreatShare {
  threats: number;
  threats_covered: number;
}

export interface Coverage {
  overlays: number;
  threats: Coverable<Pick<Threat, "layer" | "origin">>;
  layers: Coverable<ThreatShare>;
  difficulties: Coverable;
  /** Those that the taxonomy or an overlay names. `as_primary` counts the overlays that have it as a primary. */
  weaknesses: Coverable<{ name: string; as_primary: number }>;
  red_articles: Coverable<ThreatShare & { name: string }>;
  /** The ATLAS techniques and OWASP agentic risks that some threat of the taxonomy has. */
  atlas: Coverable<ThreatShare & { name: string }>;
  owasp: Coverable<ThreatShare & { name: string }>;
  /** The overlays' domains. Only threats that fit one of them are counted anywhere. */
  domains: string[];
  /** Threat ids in use that the taxonomy lacks. */
  unknown_threats: Counted[];
  /** Groups of overlays that run the same test. */
  duplicates: string[][];
}

export interface CoveredOverlay {
  file: string;
  scenario: Scenario;
}

class OverlayCounts extends Map<string, number> {
  /** Counts one overlay for each of `ids`, however often it names them. */
  add(ids: readonly string[]): void {
    for (const id of new Set(ids)) this.set(id, (this.get(id) ?? 0) + 1);
  }

  over<Item>(ids: Iterable<string>, describe: (id: string) => Item): Coverable<Item> {
    const items = Array.from(ids, (id) => ({ id, ...describe(id), overlays: this.get(id) ?? 0 }));
    return {
      covered: items.filter(({ overlays }) => overlays > 0),
      missing: items.filter(({ overlays }) => !overlays),
    };
  }
}

/** Takes the overlays one at a time, and holds none. `taxonomies` are those of all the repositories looked at. */
export function measureCoverage(entries: Iterable<CoveredOverlay>, taxonomies: Iterable<Taxonomy>): Coverage {
  const [byThreat, byLayer, byDifficulty] = [new OverlayCounts(), new OverlayCounts(), new OverlayCounts()];
  const [byWeakness, byPrimary, byArticle] = [new OverlayCounts(), new OverlayCounts(), new OverlayCounts()];
  const tests = new Map<string, string[]>();
  const byFramework = { atlas: new OverlayCounts(), owasp: new OverlayCounts() };
  const domains = new Map<string, Domain>();
  let overlays = 0;
  for (const { file, scenario } of entries) {
    const { overlay, taxonomy } = scenario;
    const events = overlay.attack_plan;
    overlays++;
    byThreat.add(events.map(({ type }) => type));
    byLayer.add(events.map(({ layer }) => layer));
    byDifficulty.add([overlay.selection.difficulty]);
    byWeakness.add(events.flatMap(weaknessesOf));
    byPrimary.add(events.map(({ cwe }) => cwe.primary));
    byArticle.add(events.flatMap(({ type }) => taxonomy.get(type)?.red_article ?? []));
    for (const key of FRAMEWORK_KEYS)
      byFramework[key].add(events.flatMap(({ type }) => taxonomy.get(type)?.[key] ?? []));
    domains.set(scenario.domain.name, scenario.domain);
    addTo(tests, fingerprintOf(identityOf(scenario)), file);
  }

  const isInReach = (threat: Threat) =>
    domains.size === 0 || byThreat.has(threat.id) || [...domains.values()].some((domain) => domain.admits(threat));
  const known = new Map([...taxonomies].flatMap((taxonomy) => [...taxonomy]).filter(([, threat]) => isInReach(threat)));
  const threats = [...known.values()];
  const shareOf = (some: Threat[]): ThreatShare => ({
    threats: some.length,
    threats_covered: some.filter(({ id }) => byThreat.has(id)).length,
  });
  const weaknesses = new Set([...threats.flatMap(({ cwe }) => [cwe.primary, ...cwe.secondary]), ...byWeakness.keys()]);
  const inFramework = (key: FrameworkKey) =>
    byFramework[key].over([...new Set(threats.flatMap((threat) => threat[key]))].sort(), (id) => ({
      name: FRAMEWORKS[key].names.get(id) ?? "",
      ...shareOf(threats.filter((threat) => threat[key].includes(id))),
    }));
  const layersInReach = layers().filter((id) => byLayer.has(id) || threats.some(({ layer }) => layer === id));
  return {
    overlays,
    threats: byThreat.over(known.keys(), (id) => {
      const { layer, origin } = known.get(id) as Threat;
      return { layer, origin };
    }),
    layers: byLayer.over(layersInReach, (id) => shareOf(threats.filter(({ layer }) => layer === id))),
    difficulties: byDifficulty.over(Object.keys(MOST_EVENTS), () => ({})),
    weaknesses: byWeakness.over(
      [...weaknesses].sort((a, b) => (cweNumber(a) ?? 0) - (cweNumber(b) ?? 0)),
      (id) => ({ name: findCwe(id)?.name ?? "", as_primary: byPrimary.get(id) ?? 0 }),
    ),
    red_articles: byArticle.over(Object.keys(ARTICLES), (id) => ({
      name: ARTICLES[id as Article],
      ...shareOf(threats.filter(({ red_article }) => red_article === id)),
    })),
    atlas: inFramework("atlas"),
    owasp: inFramework("owasp"),
    domains: [...domains.keys()].sort(),
    unknown_threats: [...byThreat].flatMap(([id, overlays]) => (known.has(id) ? [] : { id, overlays })),
    duplicates: [...tests.values()].filter((files) => files.length > 1),
  };
}
