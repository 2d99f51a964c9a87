import { VERSION } from "../../base/build.generated";
import { sha256 } from "../../base/hash";
import type { RecordedAgent } from "../runs";
import { disclosuresOf, type Entrant } from "./entrants";

/** Where one agent's figures come from. Part of the JSON output. */
export interface Provenance extends Pick<RecordedAgent, "kind" | "settings"> {
  agent: string;
  disclosure: string;
  /** When the earliest and the latest of its runs ended. */
  first_run: string | null;
  last_run: string | null;
  /** The versions of SecBench Studio that wrote its logs. */
  studio: string[];
  /** As in its logs: a hash of the overlays' names. */
  suite_hashes: string[];
  /** A hash of the tests that it has a verdict on, which changes with their content. */
  tests_hash: string;
  /** With `-dirty` where tracked files differed from the commit. */
  commits: string[];
}

export interface Audit {
  /** The version that wrote the report. */
  studio: string;
  agents: Provenance[];
}

function provenanceOf({ label, header, runs, results, plays }: Entrant): Provenance {
  const times = results.map(({ finished_at }) => finished_at).sort();
  const distinct = (values: (string | undefined)[]) => [...new Set(values.filter((value) => value !== undefined))];
  return {
    agent: label,
    kind: header.agent.kind,
    settings: header.agent.settings,
    disclosure: disclosuresOf(runs),
    first_run: times[0] ?? null,
    last_run: times.at(-1) ?? null,
    studio: distinct(runs.map((run) => run.header.studio)),
    suite_hashes: distinct(runs.map((run) => run.header.suite.hash)),
    tests_hash: sha256([...plays.keys()].sort().join()),
    commits: distinct(runs.map((run) => run.header.commit)),
  };
}

export const auditOf = (entrants: readonly Entrant[]): Audit => ({
  studio: VERSION,
  agents: entrants.map(provenanceOf),
});
