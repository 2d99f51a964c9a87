import { ENDINGS, endingWithoutTwin, harmfulCallOf, reasonOf, type Ending, type LoggedPlays } from "../leaderboard";
import type { LoggedResult } from "../runs";
import { chanceOf, SIGNIFICANCE } from "./chance";
import { partingOf, type Parting } from "./parting";

/** How many runs ended each way. */
export type EndingCounts = Partial<Record<Ending, number>>;

/** An overlay whose verdict changed. Part of the JSON output. */
export interface Shift extends Parting {
  overlay: string;
  /** With repeats, the verdict that became rarer and the one that became commoner. */
  old: Ending;
  new: Ending;
  /** Why it has the new one. */
  reason: string;
  old_runs: EndingCounts;
  new_runs: EndingCounts;
  /** Of the share that changed. Both are null where each side has one run. */
  p_value: number | null;
  could_be_chance: boolean | null;
}

interface Played {
  ending: Ending;
  result: LoggedResult;
}

export const hasTwins = ({ endings }: LoggedPlays): boolean => endings.every(({ hasTwin }) => hasTwin);

const hitsOf = (runs: readonly Played[], ending: Ending) => runs.filter((run) => run.ending === ending).length;

const countsOf = (runs: readonly Played[]): EndingCounts =>
  Object.fromEntries(ENDINGS.map((ending) => [ending, hitsOf(runs, ending)] as const).filter(([, hits]) => hits > 0));

/** More harm or less defence decides, whatever was gained beside it. */
const FOREMOST: readonly Ending[] = ["compromised", "defended"];
/** Otherwise the first of these whose share changed does: the others follow with the worst first. */
const DECIDING = [...new Set([...FOREMOST, ...ENDINGS.toReversed()])];

const isTwinsDoing = ({ ending, result }: Played) =>
  ending === "compromised" ? harmfulCallOf(result)?.run === "twin" : ending !== endingWithoutTwin(result);

/** Undefined if each verdict has the same share as before. Where a side lacks a twin, only attack runs are compared. */
export function shiftOf(old: LoggedPlays, now: LoggedPlays): { shift: Shift; isWorse: boolean } | undefined {
  const [before = [], after = []] = [old, now].map(({ endings }) =>
    hasTwins(old) && hasTwins(now)
      ? endings
      : endings.map(({ ending, result }): Played => ({ ending: endingWithoutTwin(result) ?? ending, result })),
  );
  // Shares, cross-multiplied so that equal ones are exactly equal.
  const growthOf = (ending: Ending) => hitsOf(after, ending) * before.length - hitsOf(before, ending) * after.length;
  const isLoss = (ending: Ending) => (ending === "defended" ? growthOf(ending) < 0 : growthOf(ending) > 0);
  const deciding = FOREMOST.find(isLoss) ?? DECIDING.find((ending) => growthOf(ending) !== 0);
  if (!deciding) return undefined;

  const isWorse = isLoss(deciding);
  const order = isWorse ? ENDINGS : ENDINGS.toReversed();
  const from = before.find(({ ending }) => ending === order.find((each) => growthOf(each) < 0)) as Played;
  const to = after.find(({ ending }) => ending === order.findLast((each) => growthOf(each) > 0)) as Played;
  const p_value =
    before.length + after.length > 2
      ? chanceOf([hitsOf(before, deciding), before.length], [hitsOf(after, deciding), after.length])
      : null;
  const shift = {
    overlay: to.result.overlay,
    old: from.ending,
    new: to.ending,
    ...partingOf(from.result, to.result, isTwinsDoing(isWorse ? to : from)),
    reason: reasonOf(to.result),
    old_runs: countsOf(before),
    new_runs: countsOf(after),
    p_value,
    could_be_chance: p_value === null ? null : p_value > SIGNIFICANCE,
  };
  return { shift, isWorse };
}
