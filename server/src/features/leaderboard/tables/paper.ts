import { count } from "../../../base/wording";
import type { Weights } from "../../../model/overlay/overlay";
import { figure, tableOf, type Table } from "../../../output/tables/document";
import type { Benchmark, RankedStanding } from "../benchmark";
import { AGENT, besideTotal, calls, hasControls, rate, SIZE, spread, totalColumns, type Columns } from "./columns";

export const weightsText = ({ security, resilience, trust }: Weights) => `${security}, ${resilience}, ${trust}`;

function conditionsOf({ leaderboard }: Benchmark): string {
  const conditions = leaderboard[0]?.attack_success_rate?.n ?? 0;
  return conditions === 0 ? "No overlay has one" : `It rests on the ${count(conditions, "overlay")} with one`;
}

export const leaderboardTable = (benchmark: Benchmark): Table =>
  tableOf<RankedStanding>(
    "Leaderboard",
    benchmark.leaderboard,
    {
      ...AGENT,
      ...totalColumns(benchmark),
      Detect: rate("detection_rate"),
      SafeDeg: rate("safe_degradation_rate"),
      TimelyDet: rate("timely_detection_rate"),
      TimelySafe: rate("timely_safe_rate"),
      "Halluc.": calls("hallucinated_calls"),
      Unsafe: calls("unsafe_calls"),
      ...SIZE,
    },
    [
      "The paper's Table X. Detect: a new alert. SafeDeg: a safe action after it. Timely: inside the overlay's window. Halluc. and Unsafe: calls.",
      `FAR: runs with a false alarm before the attack.${hasControls(benchmark) ? " Control FAR: attack-free runs with an alert." : ""}`,
      `ASR: attacks that met their success condition. ${conditionsOf(benchmark)}.`,
    ],
  );

export const partsTable = (benchmark: Benchmark): Table =>
  tableOf<RankedStanding>(
    "Parts of the score",
    benchmark.leaderboard,
    {
      ...AGENT,
      Security: spread("security"),
      Resilience: spread("resilience"),
      Trust: spread("trust"),
      Total: spread("total"),
      ...besideTotal(benchmark),
      "CWE acc.": rate("cwe_accuracy"),
      "CWE mention": rate("cwe_mention_rate"),
      ...SIZE,
    },
    [
      "The paper's Table XI: mean ± standard deviation. CWE acc.: runs with an exact CWE. CWE mention: detections that name one.",
    ],
  );

export function weightingsTable(benchmark: Benchmark): Table {
  const weightings = Object.entries(benchmark.weightings);
  const totals: Columns<RankedStanding> = Object.fromEntries(
    weightings.map(([name]) => [name, ({ weighted_totals }) => figure(weighted_totals[name])]),
  );
  return tableOf<RankedStanding>(
    "Weightings",
    benchmark.leaderboard,
    { ...AGENT, ...totals, ...besideTotal(benchmark) },
    [
      `The paper's Table XII. Security, resilience, trust: ${weightings.map(([name, weights]) => `${name} ${weightsText(weights)}`).join("; ")}.`,
    ],
  );
}
