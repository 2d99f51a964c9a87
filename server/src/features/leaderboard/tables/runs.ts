import { clip } from "../../../base/wording";
import { canonicalJson } from "../../../json/canonical";
import { figure, tableOf, type Table } from "../../../output/tables/document";
import type { Provenance } from "../audit";
import type { Benchmark } from "../benchmark";
import type { Standing } from "../standings";
import type { EntrantTotals } from "../totals";
import { AGENT, besideTotal, hasControls } from "./columns";

const LONGEST_ERROR = 200;

export const accountsTable = (benchmark: Benchmark): Table =>
  tableOf<EntrantTotals & Standing>(
    "Runs",
    benchmark.accounts.map((account) => ({ ...account, ...account.own })),
    {
      ...AGENT,
      Disclosure: ({ disclosure }) => disclosure,
      "Own total": ({ total }) => figure(total?.mean),
      ...besideTotal(benchmark),
      Scored: ({ scored_runs }) => scored_runs,
      ...(hasControls(benchmark) && { Controls: ({ control_runs }: EntrantTotals) => control_runs }),
      ...(benchmark.accounts.some(({ blocked_runs }) => blocked_runs > 0) && {
        "Blocked runs": ({ blocked_runs }: EntrantTotals) => blocked_runs,
      }),
      Unfinished: ({ unfinished_runs }) => unfinished_runs,
      Dropped: ({ dropped_overlays }) => dropped_overlays,
      Tokens: ({ usage }) => usage && usage.prompt_tokens + usage.completion_tokens,
      Seconds: ({ duration_ms }) => figure(duration_ms / 1000, { digits: 1 }),
    },
    [
      "All that the logs hold. An own total includes the overlays that were dropped, so it is no basis for a comparison.",
    ],
  );

export const errorsTable = ({ accounts }: Benchmark): Table =>
  tableOf(
    "Commonest errors",
    accounts.flatMap(({ agent, commonest_errors }) => commonest_errors.map((cause) => ({ agent, ...cause }))),
    { Agent: ({ agent }) => agent, Runs: ({ runs }) => runs, Error: ({ error }) => clip(error, LONGEST_ERROR) },
  );

const datesOf = ({ first_run, last_run }: Provenance) =>
  [...new Set([first_run, last_run].map((time) => time?.slice(0, 10)))].join(" to ");

export const auditTable = ({ audit }: Benchmark): Table => ({
  ...tableOf<Provenance>(
    "For the record",
    audit.agents,
    {
      ...AGENT,
      Date: datesOf,
      Version: ({ studio }) => studio.join(", "),
      Commit: ({ commits }) => commits.join(", ") || null,
      Suite: ({ suite_hashes }) => suite_hashes.join(", "),
      Tests: ({ tests_hash }) => tests_hash,
      Settings: ({ settings, disclosure }) => canonicalJson({ ...settings, disclosure }),
    },
    [
      `Reported by SecBench Studio ${audit.studio}. Dates are in UTC. Suite is a hash of the overlays' names, and Tests one of their content. A commit is "dirty" if tracked files differed from it.`,
    ],
  ),
  prose: ["Commit", "Suite", "Tests", "Settings"],
});

/** The same in one line, for where the table has no room. */
export function auditLine({ audit: { agents } }: Benchmark): string {
  const all = (of: (each: Provenance) => string[]) => [...new Set(agents.flatMap(of))].join(", ");
  const short = (hash: string) => hash.replace(/^([\da-f]{10})[\da-f]+/, "$1");
  const commits = all((each) => each.commits.map(short));
  const dates = all((each) => (each.first_run ? [datesOf(each)] : []));
  return `${dates ? `Played ${dates}` : "Begun"} with version ${all((each) => each.studio)}, on suite ${all((each) => each.suite_hashes.map(short))}${commits && ` at commit ${commits}`}.`;
}
