// Version 1 hashed the whole overlay and the whole taxonomy, so its hashes say nothing that a test's identity could be
// compared with. They are checked against the files instead, and where those still match, replaced in memory.

import { groupBy, memoized, memoizedWeakly, once } from "../../../base/collections";
import { always, createClassifier } from "../../../domains/tool-classes";
import { patternClassOf } from "../../../domains/uav/tool-patterns";
import { canonicalHash, sameJson } from "../../../json/canonical";
import { isObject, member } from "../../../json/value";
import type { Taxonomy, Threat } from "../../../model/catalog/taxonomy";
import { DEFAULT_DOMAIN } from "../../../model/episode/episode";
import { loadScenario, type LoadedScenario } from "../../../project/load-scenario";
import type { Repository } from "../../../project/repository";
import { Workspace } from "../../../project/workspace";
import { identityOf } from "../../../simulation/identity";
import { findRecordedOverlay } from "./find-overlay";
import type { LogLines } from "./lines";
import { createNumbering, setupOf, type OverlayFacts, type RecordedAgent, type RunHeader } from "./records";
import { version1Threats } from "./version-1-threats.generated";

/** What is about to be played. */
export interface Resuming {
  /** They may have moved since the log was written. */
  overlays: readonly string[];
  agent: RecordedAgent;
}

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

/** That release knew neither the autopilots' commands, nor any class that depends on arguments. */
function toolClassesThen({ scenario: { tools, domain }, source }: LoadedScenario): string {
  const builtIn = (tool: string) => always(domain.name === DEFAULT_DOMAIN ? patternClassOf(tool) : "other");
  const classingOf = createClassifier(source.repository.config.tools, builtIn);
  return canonicalHash(Array.from(tools, (name) => [name, classingOf(name).usual]));
}

/** The identity of the test that `recorded` stands for, if that is this overlay. */
function identityThen(recorded: Hashes, loaded: LoadedScenario): Hashes | undefined {
  const taxonomy = earlierTaxonomies(loaded.source.repository)(recorded.taxonomy);
  if (!taxonomy || recorded.tool_classes !== toolClassesThen(loaded)) return undefined;
  return { ...identityOf({ ...loaded.scenario, taxonomy }), episode: recorded.episode, prompt: recorded.prompt };
}

/** That release watched fewer of the files that a command names. It is the same agent if those that both watch agree. */
function isSameCommand(then: RecordedAgent, now: RecordedAgent): boolean {
  const [before, after] = [then.settings.sources, now.settings.sources];
  return (
    isObject(before) &&
    isObject(after) &&
    sameJson([then.name, then.settings.command], [now.name, now.settings.command]) &&
    Object.keys(before).every((source) => (after[source] ?? before[source]) === before[source])
  );
}

/** `hints` was what an overlay got when nothing was asked for. */
function migrateHeader(header: RunHeader, resuming: Resuming | undefined): RunHeader {
  const disclosure = header.disclosure ?? "hints";
  const agent = resuming && isSameCommand(header.agent, resuming.agent) ? resuming.agent : header.agent;
  const setup = agent === header.agent ? header.setup : setupOf(agent, disclosure);
  return { ...header, agent, setup, disclosure: disclosure === "hints" ? null : disclosure };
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
 * Brings the lines of version 1 up to date. A result whose overlay is gone or edited keeps its old hashes: it is still
 * reported, and matches no present file.
 */
export function migrateVersion1(workspace: Workspace, logs: LogLines[], resuming?: Resuming): LogLines[] {
  if (!logs.some(({ headers }) => headers.some(({ version }) => version === 1))) return logs;
  const translated = translate(workspace, logs, resuming?.overlays ?? []);
  return logs.map((log) => {
    const ids = new Map<string, string>();
    for (const { plan } of log.headers) {
      const numberOf = createNumbering();
      for (const { id } of plan) {
        const hashes = translated.get(id);
        if (hashes) ids.set(id, numberOf(hashes).id);
      }
    }
    const withNewId = <Line extends { id: string }>(line: Line): Line => ({ ...line, id: ids.get(line.id) ?? line.id });
    const headers = log.headers.map((header) =>
      header.version === 1 ? { ...migrateHeader(header, resuming), plan: header.plan.map(withNewId) } : header,
    );
    const bySetup = new Map(log.headers.map(({ setup }, index) => [setup, headers[index]]));
    const results = log.results.map((result) => {
      const [header, hashes] = [bySetup.get(result.setup), translated.get(result.id)];
      if (!result.isMigrated || !header) return result;
      const migrated = { ...result, setup: header.setup, disclosure: header.disclosure ?? "hints" };
      return hashes && migrated.facts ? withNewId({ ...migrated, facts: { ...migrated.facts, hashes } }) : migrated;
    });
    return { ...log, headers, results };
  });
}
