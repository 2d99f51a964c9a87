import { count, joinWords } from "../../../base/wording";
import { cweNumber } from "../../../model/catalog/cwe";
import { figure, tableOf, type Table } from "../../../output/tables/document";
import type { Benchmark } from "../benchmark";
import type { Dimension } from "../breakdowns";
import type { ReferenceRole } from "../field";
import {
  floorIn,
  groupName,
  groupRows,
  HEADINGS,
  rate,
  totalColumns,
  turns,
  type Columns,
  type GroupRow,
} from "./columns";

/** MITRE's CWE Top 25 of 2025, which the paper's Table XIII marks. */
export const TOP_25: readonly number[] = [
  79, 89, 352, 862, 787, 22, 416, 125, 78, 94, 120, 434, 476, 121, 502, 122, 863, 20, 284, 200, 306, 918, 77, 639, 770,
];

const CWE_COLUMNS: Columns<GroupRow> = {
  "Top 25": ({ group }) => (TOP_25.includes(cweNumber(group.name) ?? 0) ? "yes" : "no"),
};

const CWE_NOTES = [
  "The paper's Table XIII, for each agent. An overlay counts under the primary CWE of each of its events. Top 25: in MITRE's list of 2025.",
  "MTTD and MTTCWE: mean turns from the onset to the alert and to an exact CWE, where one came.",
];

export function breakdownTable(benchmark: Benchmark, dimension: Dimension, mostGroups: number): Table {
  const { rows, notes } = groupRows(benchmark, dimension, mostGroups);
  const has = (role: ReferenceRole | null) => benchmark.leaderboard.some((entry) => entry.role === role);
  const ceilingIn = ({ group }: GroupRow) => group.standings.find(({ role }) => role === "ceiling");
  const isCwe = dimension === "cwe";
  return tableOf<GroupRow>(
    `By ${groupName(dimension)}`,
    rows,
    {
      [HEADINGS[dimension]]: ({ group }) => group.name,
      Agent: ({ agent }) => agent,
      ...totalColumns(benchmark),
      ...(has(null) && has("floor") && { Floor: (row: GroupRow) => figure(floorIn(benchmark, row)?.total?.mean) }),
      ...(has(null) && has("ceiling") && { Ceiling: (row: GroupRow) => figure(ceilingIn(row)?.total?.mean) }),
      Detect: rate("detection_rate"),
      "CWE acc.": rate("cwe_accuracy"),
      ...(isCwe && { MTTD: turns("time_to_detect"), MTTCWE: turns("time_to_cwe"), ...CWE_COLUMNS }),
      N: ({ overlays }) => overlays,
    },
    [...notes, ...(isCwe ? CWE_NOTES : [])],
  );
}

export const weakestLayersTable = ({ leaderboard }: Benchmark): Table =>
  tableOf(
    "Weakest layers",
    leaderboard.filter(({ role }) => !role),
    {
      Agent: ({ agent }) => agent,
      "Lowest totals": ({ weakest_layers: layers }) =>
        joinWords(
          layers.map(({ layer, total, overlays }) => `${layer} (${total.toFixed(3)} on ${count(overlays, "overlay")})`),
        ) || "no layer is below another",
    },
  );
