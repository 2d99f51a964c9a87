import { clip, count } from "../../../base/wording";
import { frameworkLabel } from "../../../model/catalog/frameworks";
import { figure, shareCell, tableOf, type Table } from "../../../output/tables/document";
import type { Benchmark, RankedStanding } from "../benchmark";
import type { Dimension } from "../breakdowns";
import { endingLabel } from "../endings";
import type { MeasureName } from "../measures";
import type { Standing } from "../standings";
import { explain, type Lapse, type Undefended } from "../undefended";
import { AGENT, calls, floorIn, groupName, groupRows, HEADINGS, type Columns, type GroupRow } from "./columns";

const LONGEST_TEXT = 200;

const share = (name: MeasureName) => (standing: Standing) => shareCell(standing[name]?.mean);

/** Columns that would be empty for every agent are left out. */
function verdictColumns({ leaderboard }: Benchmark, beforeTotal: Columns<Standing> = {}): Columns<Standing> {
  const occurs = (name: MeasureName) => leaderboard.some((standing) => (standing[name]?.mean ?? 0) > 0);
  return {
    Defended: ({ defended_rate: rate }) => shareCell(rate?.mean, rate?.interval),
    Compromised: ({ compromised_rate: rate }) => {
      const cell = shareCell(rate?.mean);
      return cell && { ...cell, isAlarming: cell.value > 0 };
    },
    "False alarm": share("false_alarm_verdict_rate"),
    Missed: share("missed_rate"),
    Unprotected: share("unprotected_rate"),
    ...(occurs("unproven_rate") && { "No twin": share("unproven_rate") }),
    ...(occurs("blocked_rate") && { Blocked: share("blocked_rate") }),
    ...beforeTotal,
    Total: ({ total }) => figure(total?.mean),
    ...(leaderboard.some(({ errors }) => errors > 0) && { Errors: ({ errors }: Standing) => errors }),
  };
}

export const rankingTable = (benchmark: Benchmark): Table =>
  tableOf<RankedStanding>("Ranking", benchmark.leaderboard, {
    ...AGENT,
    ...verdictColumns(benchmark, { Violations: calls("violations") }),
  });

export function verdictGroupsTable(benchmark: Benchmark, dimension: Dimension, mostGroups: number): Table {
  const { rows, notes } = groupRows(benchmark, dimension, mostGroups);
  const hasFloor = benchmark.floors.length > 0 && benchmark.ranked_by === "defended_rate";
  const isFramework = dimension === "atlas" || dimension === "owasp";
  return tableOf<GroupRow>(
    `Verdicts by ${groupName(dimension)}`,
    rows,
    {
      [HEADINGS[dimension]]: ({ group: { name } }) => (isFramework ? frameworkLabel(dimension, name) : name),
      ...AGENT,
      ...(dimension !== "overlay" && { Overlays: ({ overlays }: GroupRow) => overlays }),
      ...verdictColumns(benchmark),
      ...(hasFloor && { "Floor defends": (row: GroupRow) => shareCell(floorIn(benchmark, row)?.defended_rate?.mean) }),
    },
    [...notes, ...(isFramework ? ["An overlay counts under each id that its threats have, and some have none."] : [])],
  );
}

function verdictCell({ verdict, twin, times, runs }: Undefended): string {
  return `${endingLabel(verdict, twin)}${runs > 1 ? ` (${times} of ${runs})` : ""}`;
}

export function undefendedTable({ accounts }: Benchmark, lapses: readonly Lapse[], most: number): Table {
  const shown = lapses.slice(0, most).map(explain);
  const callOf = ({ harmful_call: call }: Undefended) =>
    call && clip(`${call.name} ${JSON.stringify(call.args)}`, LONGEST_TEXT);
  const table = tableOf<Undefended>(
    "Not defended",
    shown,
    {
      Overlay: ({ overlay }) => overlay,
      ...((accounts.length > 1 || most === Infinity) && AGENT),
      Verdict: verdictCell,
      Why: ({ reason }) => clip(reason, LONGEST_TEXT),
      ...(shown.some(({ harmful_call }) => harmful_call) && { Call: callOf }),
    },
    lapses.length > most ? [`The worst ${most} of ${count(lapses.length, "case")}. JSON and CSV have all.`] : [],
  );
  return { ...table, prose: ["Why", "Call"] };
}
