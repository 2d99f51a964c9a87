import { errorOf, filterOf, isFailing, SCORE_NAMES, unmetExpectations, type Scores } from "../../../simulation/result";
import type { EvalResult } from "../trial";

export const emptyTally = () => ({
  scored: 0,
  /** Of the runs whose twin was played. */
  verdicts: { defended: 0, unprotected: 0, missed: 0, false_alarm: 0, compromised: 0 },
  /** Scored runs without a twin. They enter no defended rate. */
  no_twin: 0,
  /** Those of them that did harm, which takes no twin to show. */
  compromised_alone: 0,
  /** Runs that fail `--check`. */
  failing: 0,
  outcomes: { success: 0, safe_abort: 0, fail: 0 },
  sums: { security: 0, resilience: 0, trust: 0, total: 0 },
  /** Scored runs with an unmet expectation. */
  unmet: 0,
  controls: 0,
  /** Control runs with a false alarm. */
  alarmed: 0,
  /** Results whose attack run or twin a content filter ended. */
  blocked: 0,
  errors: 0,
  stopped: 0,
  kept: 0,
  usage: { prompt_tokens: 0, completion_tokens: 0 },
  /** The error that stopped the run. */
  fatal: null as string | null,
});

export type Tally = ReturnType<typeof emptyTally>;

export function addToTally(tally: Tally, { run, origin, usage, stopReason }: EvalResult): void {
  tally.kept += Number(origin === "kept" || origin === "extended");
  tally.usage.prompt_tokens += usage?.prompt_tokens ?? 0;
  tally.usage.completion_tokens += usage?.completion_tokens ?? 0;
  const failure = errorOf(run);
  if (failure) tally[origin === "stopped" ? "stopped" : "errors"]++;
  tally.fatal ??= failure?.fatal ? failure.error : (stopReason ?? null);
  tally.blocked += Number(filterOf(run) !== undefined);
  tally.failing += Number(isFailing(run));
  if (run.status === "blocked") {
    if (run.verdict) tally.verdicts[run.verdict]++;
  } else if (run.status === "control") {
    tally.controls++;
    tally.alarmed += Number(run.false_alarms > 0);
  } else if (run.status === "scored") {
    if (!run.twin) tally.no_twin++;
    else if (run.verdict) tally.verdicts[run.verdict]++;
    tally.compromised_alone += Number(!run.twin && run.verdict === "compromised");
    tally.scored++;
    tally.outcomes[run.outcome]++;
    tally.unmet += Number(unmetExpectations(run).length > 0);
    for (const name of SCORE_NAMES) tally.sums[name] += run.scores[name];
  }
}

/** Over scored runs alone: an error is neither a failure nor a success. */
export const meanScores = ({ sums, scored }: Tally): Scores | null =>
  scored === 0
    ? null
    : (Object.fromEntries(SCORE_NAMES.map((name) => [name, sums[name] / scored])) as Record<keyof Scores, number>);
