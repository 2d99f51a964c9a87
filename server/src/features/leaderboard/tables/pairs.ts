import { figure, tableOf, type Cell, type Table } from "../../../output/tables/document";
import type { Benchmark } from "../benchmark";
import { FEWEST_DIFFERING, type Difference, type Gap } from "../differences";
import { AGENT, withInterval } from "./columns";

/** Among more agents, a table of all pairs is too long to read. */
const MOST_AGENTS_FULLY_PAIRED = 5;

/** Every pair of a few agents. Of many, each against the leader, the next one and the floor. */
export function shownDifferences({ leaderboard, differences }: Benchmark): Difference[] {
  const agents = leaderboard.filter(({ role }) => !role).map(({ agent }) => agent);
  if (agents.length <= MOST_AGENTS_FULLY_PAIRED) return differences;
  return differences.filter(({ agent, against }) => {
    const [first, second] = [agents.indexOf(agent), agents.indexOf(against)];
    return first === 0 || second === first + 1 || second === -1;
  });
}

const pairsTable = (title: string, subject: string, pairs: Difference[], cellOf: (gap: Gap) => Cell): Table =>
  tableOf<Difference>(
    title,
    pairs,
    {
      ...AGENT,
      Against: ({ against }) => against,
      Difference: cellOf,
      Better: ({ better }) => better,
      Same: ({ same }) => same,
      Worse: ({ worse }) => worse,
      Verdict: ({ verdict }) => verdict,
    },
    [
      `${subject}, overlay by overlay. "higher" or "lower" needs an interval without 0, and ${FEWEST_DIFFERING} overlays that differ. It does not allow for the number of pairs.`,
    ],
  );

export const totalPairsTable = (benchmark: Benchmark): Table =>
  pairsTable("Paired differences", "Totals", shownDifferences(benchmark), ({ difference }) =>
    withInterval(difference, "signed"),
  );

export const defendedPairsTable = (benchmark: Benchmark): Table =>
  pairsTable(
    "Head to head",
    "Defended rates",
    shownDifferences(benchmark).flatMap((pair) => (pair.defended.difference ? { ...pair, ...pair.defended } : [])),
    ({ difference }) => figure(difference?.mean, { style: "percent", digits: 0, interval: difference?.interval }),
  );
