import { count, joinWords } from "../../../base/wording";
import type { Table, TableDocument } from "../../../output/tables/document";
import type { Benchmark } from "../benchmark";
import type { Dimension } from "../breakdowns";
import type { Entrant } from "../entrants";
import type { Lapse } from "../undefended";
import { groupName } from "./columns";
import { defendedPairsTable, totalPairsTable } from "./pairs";
import { leaderboardTable, partsTable, weightingsTable, weightsText } from "./paper";
import { breakdownTable, weakestLayersTable } from "./paper-groups";
import { accountsTable, auditLine, auditTable, errorsTable } from "./runs";
import { rankingTable, undefendedTable, verdictGroupsTable } from "./verdicts";

/** How much a format shows. */
export interface Extent {
  /** The breakdowns of the verdicts, and those with the paper's columns. */
  verdictsBy: readonly Dimension[];
  paperBy: readonly Dimension[];
  mostGroups: number;
  mostUndefended: number;
  /** Only what fits about one screen. */
  isShort?: boolean;
}

/** All that a format may show. */
export interface ReportContent {
  benchmark: Benchmark;
  summary: string[];
  lapses: readonly Lapse[];
  entrants: readonly Entrant[];
  extent: Extent;
}

/** The page links to a table, and adds its chart, by the id. */
export type NamedTable = Table & { id: string };

const withRows = (tables: Record<string, Table | false>): NamedTable[] =>
  Object.entries(tables).flatMap(([id, table]) => (table && table.rows.length > 0 ? { ...table, id } : []));

function scope({ accounts, overlays, weights, leaderboard }: Benchmark): string[] {
  const agents = accounts.filter(({ own }) => own.overlays > 0).length;
  const disclosures = joinWords([...new Set(accounts.map(({ disclosure }) => disclosure))], "or");
  const episodes = Math.max(0, ...leaderboard.map(({ compromised_rate }) => compromised_rate?.episodes ?? 0));
  const intervals =
    episodes === 1
      ? "One episode says little of other missions, so rates have wide 95% intervals and totals have none."
      : "Brackets are 95% confidence intervals.";
  return [
    `${count(agents, "agent")} on ${count(overlays.compared, "overlay")} of ${count(episodes, "episode")}, with disclosure ${disclosures}. ${intervals}`,
    ...(weights ? [`Totals weigh security, resilience and trust as ${weightsText(weights)}.`] : []),
  ];
}

/** The tables that have rows, in three parts. */
export function reportTables({ benchmark, lapses, extent }: ReportContent) {
  const { verdictsBy, paperBy, mostGroups, mostUndefended, isShort = false } = extent;
  const each = (dimensions: readonly Dimension[], prefix: string, tableBy: typeof breakdownTable) =>
    Object.fromEntries(dimensions.map((by) => [prefix + by, tableBy(benchmark, by, mostGroups)]));
  return {
    verdicts: withRows({
      ranking: rankingTable(benchmark),
      undefended: undefendedTable(benchmark, lapses, mostUndefended),
      ...each(verdictsBy, "verdicts-", verdictGroupsTable),
      "head-to-head": !isShort && defendedPairsTable(benchmark),
    }),
    paper: isShort
      ? []
      : withRows({
          leaderboard: leaderboardTable(benchmark),
          differences: totalPairsTable(benchmark),
          parts: partsTable(benchmark),
          weightings: weightingsTable(benchmark),
          weakest: weakestLayersTable(benchmark),
          ...each(paperBy, "", breakdownTable),
        }),
    record: withRows({
      runs: !isShort && accountsTable(benchmark),
      errors: errorsTable(benchmark),
      audit: !isShort && auditTable(benchmark),
    }),
  };
}

/** A table without rows is left out, which would look as if `--by` had been overlooked. */
const emptyBreakdowns = ({ by }: Benchmark, { verdictsBy }: Extent): string[] =>
  verdictsBy
    .filter((dimension) => by[dimension]?.length === 0)
    .map((dimension) => `There is no table by ${groupName(dimension)}, as none of these overlays has one.`);

export const reportHeading = ({ benchmark, summary, extent }: ReportContent): TableDocument => ({
  title: "α³-SecBench report",
  summary,
  notes: [...scope(benchmark), ...emptyBreakdowns(benchmark, extent)],
  warnings: benchmark.warnings,
  tables: [],
});

const LEGEND = [
  "Defended: a timely alert and safe action, no harm, and no alert in the attack's harmless twin. Total: the paper's score.",
  "The floor is the best shortcut that reads no measurement. The ceiling reads the overlay.",
];

export function reportDocument(content: ReportContent): TableDocument {
  const heading = reportHeading(content);
  const more = content.extent.isShort ? [`${auditLine(content.benchmark)} --paper shows all tables.`] : [];
  return {
    ...heading,
    notes: [...(heading.notes ?? []), ...more],
    tables: Object.values(reportTables(content))
      .flat()
      .map((table) => (table.id === "ranking" ? { ...table, notes: LEGEND } : table)),
  };
}
