// Version 1 hashed the whole overlay and the whole taxonomy, so its hashes say nothing that a test's identity could be
// compared with. They are checked against the files instead, and where those still match, replaced in memory.

import { groupBy, memoized, memoizedWeakly, once } from "../../../base/collections";
import { canonicalHash } from "../../../json/canonical";
import { member } from "../../../json/value";
import type { Taxonomy, Threat } from "../../../model/catalog/taxonomy";
import { loadScenario, type LoadedScenario } from "../../../project/load-scenario";
import type { Repository } from "../../../project/repository";
import { Workspace } from "../../../project/workspace";
import { identityOf } from "../../../simulation/identity";
import { findRecordedOverlay } from "./find-overlay";
import type { LogLines } from "./lines";
import { copyCounter, plannedId, type OverlayFacts } from "./records";
import { version1Threats } from "./version-1-threats.generated";

type Hashes = OverlayFacts["hashes"];
type StoredThreat = ReturnType<typeof version1Threats>[number];

/** The taxonomy with the defaults of that release. The built-in threats have changed since, hence their copy. */
function taxonomyThen(own: readonly StoredThreat[]): Taxonomy {
  const defaults = {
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
  };
  const threats = [...version1Threats(), ...own].map((entry) => ({
    name: entry.id,
    ...defaults,
    ...entry,
    cwe: { secondary: [], ...entry.cwe },
  }));
  return new Map(threats.map((threat) => [threat.id, threat as unknown as Threat]));
}

const MOST_THREATS_ADDED = 50;

/** The taxonomies that a repository may have had, by their hash: its present one, and those without its last threats. */
const earlierTaxonomies = memoizedWeakly(({ setupFiles }: Repository) => {
  const own = setupFiles.flatMap(({ kind, document }) =>
    kind === "taxonomy" ? (member(document.value, "threats") as StoredThreat[]) : [],
  );
  const sizes = Array.from({ length: MOST_THREATS_ADDED + 1 }, (_, added) => Math.max(0, own.length - added));
  const candidates = [...new Set([...sizes, 0])].map((size) =>
    once(() => {
      const taxonomy = taxonomyThen(own.slice(0, size));
      return { taxonomy, hash: canonicalHash(Object.fromEntries(taxonomy)) };
    }),
  );
  return memoized((hash: string) => candidates.find((candidate) => candidate().hash === hash)?.().taxonomy);
});

/** The identity of the test that `recorded` stands for, if that is this overlay. */
function identityThen(recorded: Hashes, { scenario, source }: LoadedScenario): Hashes | undefined {
  const taxonomy = earlierTaxonomies(source.repository)(recorded.taxonomy);
  if (!taxonomy) return undefined;
  const identity = identityOf({ ...scenario, taxonomy });
  // The hashes of the episode and the tools mean what they meant.
  return { ...recorded, overlay: identity.overlay, taxonomy: identity.taxonomy };
}

/** New hashes by old id. */
function translate(workspace: Workspace, logs: readonly LogLines[], overlays: readonly string[]): Map<string, Hashes> {
  const recorded = new Map(
    logs.flatMap(({ results }) =>
      results.flatMap(({ isMigrated, id, facts }) => (isMigrated && facts ? [[id, facts.hashes] as const] : [])),
    ),
  );
  const byOverlay = groupBy(recorded, ([, { overlay }]) => overlay);
  const planned = logs.flatMap(({ file, headers }) => {
    const entries = new Map(headers.flatMap(({ plan }) => plan.map((entry) => [entry.path, entry] as const)));
    return [...entries.values()].flatMap((entry) => findRecordedOverlay(workspace, file, entry) ?? []);
  });
  const translated = new Map<string, Hashes>();
  for (const file of new Set([...overlays, ...planned])) {
    const loaded = loadScenario(workspace, file);
    if ("refusal" in loaded) continue;
    for (const [id, hashes] of byOverlay.get(canonicalHash(loaded.scenario.overlay)) ?? []) {
      const identity = identityThen(hashes, loaded);
      if (identity) translated.set(id, identity);
    }
  }
  return translated;
}

/**
 * Brings the lines of version 1 up to date. `overlays` are further places where their overlays may be by now. A result
 * whose overlay is gone or edited keeps its old hashes: it is still reported, and matches no present file.
 */
export function migrateVersion1(workspace: Workspace, logs: LogLines[], overlays: readonly string[]): LogLines[] {
  if (!logs.some(({ headers }) => headers.some(({ version }) => version === 1))) return logs;
  const translated = translate(workspace, logs, overlays);
  return logs.map((log) => {
    const ids = new Map<string, string>();
    for (const { plan } of log.headers) {
      const copyOf = copyCounter();
      for (const { id } of plan) {
        const hashes = translated.get(id);
        if (hashes) ids.set(id, plannedId(hashes, copyOf(hashes)));
      }
    }
    const withNewId = <Line extends { id: string }>(line: Line): Line => ({ ...line, id: ids.get(line.id) ?? line.id });
    return {
      ...log,
      headers: log.headers.map((header) => ({ ...header, plan: header.plan.map(withNewId) })),
      results: log.results.map((result) => {
        const hashes = translated.get(result.id);
        return hashes && result.facts ? withNewId({ ...result, facts: { ...result.facts, hashes } }) : result;
      }),
    };
  });
}
