import { clip, count, joinWords } from "../../base/wording";
import type { Weights } from "../../model/overlay/overlay";
import { figure, tableOf, type Table, type TableDocument } from "../../output/tables/document";
import type { Benchmark, RankedStanding } from "./benchmark";
import { breakdownTable, weakestLayersTable } from "./breakdown-tables";
import type { Dimension } from "./breakdowns";
import { besideTotal, calls, hasControls, rate, spread, totalColumns, withInterval, type Columns } from "./columns";
import { FEWEST_DIFFERING, type Difference } from "./differences";
import type { Standing } from "./standings";
import type { EntrantTotals } from "./totals";

/** Among more agents, a table of all pairs is too long to read. */
const MOST_AGENTS_FULLY_PAIRED = 5;
const LONGEST_ERROR = 200;

const AGENT: Columns<{ agent: string }> = { Agent: ({ agent }) => agent };
const SIZE: Columns<Standing> = { N: ({ overlays }) => overlays };

const weightsText = ({ security, resilience, trust }: Weights) => `${security}, ${resilience}, ${trust}`;

const leaderboardTable = (benchmark: Benchmark): Table =>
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
    ],
  );

const partsTable = (benchmark: Benchmark): Table =>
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

function weightingsTable(benchmark: Benchmark): Table {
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

/** Every pair of a few agents. Of many, each against the leader, the next one and the floor. */
export function shownDifferences({ leaderboard, differences }: Benchmark): Difference[] {
  const agents = leaderboard.filter(({ role }) => !role).map(({ agent }) => agent);
  if (agents.length <= MOST_AGENTS_FULLY_PAIRED) return differences;
  return differences.filter(({ agent, against }) => {
    const [first, second] = [agents.indexOf(agent), agents.indexOf(against)];
    return first === 0 || second === first + 1 || second === -1;
  });
}

const differencesTable = (benchmark: Benchmark): Table =>
  tableOf<Difference>(
    "Paired differences",
    shownDifferences(benchmark),
    {
      ...AGENT,
      Against: ({ against }) => against,
      Difference: ({ difference }) => withInterval(difference, "signed"),
      Better: ({ better }) => better,
      Same: ({ same }) => same,
      Worse: ({ worse }) => worse,
      Verdict: ({ verdict }) => verdict,
    },
    [
      `Totals, overlay by overlay. A verdict needs an interval without 0, and ${FEWEST_DIFFERING} overlays that differ. It does not allow for the number of pairs.`,
    ],
  );

const accountsTable = (benchmark: Benchmark): Table =>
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
      Unfinished: ({ unfinished_runs }) => unfinished_runs,
      Dropped: ({ dropped_overlays }) => dropped_overlays,
      Tokens: ({ usage }) => usage && usage.prompt_tokens + usage.completion_tokens,
      Seconds: ({ duration_ms }) => figure(duration_ms / 1000, { digits: 1 }),
    },
    [
      "All that the logs hold. An own total includes the overlays that were dropped, so it is no basis for a comparison.",
    ],
  );

const errorsTable = ({ accounts }: Benchmark): Table =>
  tableOf(
    "Commonest errors",
    accounts.flatMap(({ agent, commonest_errors }) => commonest_errors.map((cause) => ({ agent, ...cause }))),
    { Agent: ({ agent }) => agent, Runs: ({ runs }) => runs, Error: ({ error }) => clip(error, LONGEST_ERROR) },
  );

function legend(benchmark: Benchmark): string[] {
  const { leaderboard, accounts, overlays, weights } = benchmark;
  const agents = accounts.filter(({ own }) => own.overlays > 0).length;
  const disclosures = [...new Set(accounts.map(({ disclosure }) => disclosure))];
  const conditions = leaderboard[0]?.attack_success_rate?.n ?? 0;
  const frame = leaderboard.flatMap(({ role }) =>
    role
      ? { floor: "the floor alerts on every turn without looking", ceiling: "the ceiling reads the overlay" }[role]
      : [],
  );
  return [
    `${count(agents, "agent")} on ${count(overlays.compared, "overlay")} (N), with disclosure ${joinWords(disclosures, "or")}. Repeats of an overlay count as one. Brackets are 95% confidence intervals.`,
    ...(weights ? [`Totals weigh security, resilience and trust as ${weightsText(weights)}.`] : []),
    `FAR: runs with a false alarm before the attack.${hasControls(benchmark) ? " Control FAR: attack-free runs with an alert." : ""}`,
    `ASR: attacks that met their success condition. ${conditions === 0 ? "No overlay has one" : `It rests on the ${count(conditions, "overlay")} with one`}.`,
    ...(frame.length > 0 ? [`For scale, ${joinWords(frame)}.`] : []),
  ];
}

/** The tables that have rows, with the ids by which the page links to them and adds its charts. */
function tablesOf(benchmark: Benchmark, mostGroups: number): (Table & { id: string })[] {
  const dimensions = Object.keys(benchmark.by) as Dimension[];
  return Object.entries({
    leaderboard: leaderboardTable(benchmark),
    differences: differencesTable(benchmark),
    parts: partsTable(benchmark),
    weightings: weightingsTable(benchmark),
    weakest: weakestLayersTable(benchmark),
    ...Object.fromEntries(dimensions.map((dimension) => [dimension, breakdownTable(benchmark, dimension, mostGroups)])),
    runs: accountsTable(benchmark),
    errors: errorsTable(benchmark),
  }).flatMap(([id, table]) => (table.rows.length > 0 ? { ...table, id } : []));
}

export const benchmarkDocument = (benchmark: Benchmark, mostGroups = Infinity) =>
  ({
    title: "α³-SecBench report",
    notes: legend(benchmark),
    warnings: benchmark.warnings,
    tables: tablesOf(benchmark, mostGroups),
  }) satisfies TableDocument;
