import { mean, sampleStandardDeviation, sum } from "simple-statistics";
import { byPillar, type PillarScores } from "./score";

/** What a model's row needs of one episode that it was asked for. */
export interface Generation {
  /** Undefined for a failed generation. */
  score?: { alpha3: number; pillars: PillarScores };
  attempts: number;
  seconds?: number;
  tokens?: number;
}

/** The keys are the columns of α³-Bench's published table. Null stands where there is nothing to measure. */
export interface ModelTotals {
  n: number;
  failed: number;
  mean: number | null;
  total_attempt_calls: number;
  mean_gen_time_s: number | null;
  mean_total_tokens: number | null;
}

/** Eqs. 42 to 47. `budget` is the number of episodes that each model was asked for. */
export function adjust(totals: ModelTotals, budget: number) {
  const { n, failed, total_attempt_calls: calls, mean_gen_time_s: seconds, mean_total_tokens: tokens } = totals;
  const reliability = n / (n + failed);
  const coverage = Math.min(1, n / budget);
  const efficiency = Math.min(1, budget / calls);
  const adjusted = (totals.mean ?? 0) * reliability * coverage * efficiency;
  return {
    gen_fail_rate: failed / (n + failed),
    mean_attempts_used: calls / (n + failed),
    reliability,
    coverage,
    call_efficiency: efficiency,
    alpha3_rel: adjusted,
    alpha3_per_second: seconds ? adjusted / seconds : null,
    alpha3_per_1k_tokens: tokens ? adjusted / (tokens / 1000) : null,
  };
}

function meanOf(values: readonly (number | undefined)[]): number | null {
  const known = values.filter((value) => value !== undefined);
  return known.length === 0 ? null : mean(known);
}

export function summarizeModel(model: string, generations: readonly Generation[], budget: number) {
  const valid = generations.flatMap(({ score, ...usage }) => (score ? [{ ...score, ...usage }] : []));
  const scores = valid.map(({ alpha3 }) => alpha3);
  const totals: ModelTotals = {
    n: valid.length,
    failed: generations.length - valid.length,
    mean: meanOf(scores),
    total_attempt_calls: sum(generations.map(({ attempts }) => attempts)),
    mean_gen_time_s: meanOf(valid.map(({ seconds }) => seconds)),
    mean_total_tokens: meanOf(valid.map(({ tokens }) => tokens)),
  };
  const pillars = valid.length === 0 ? null : byPillar((id) => mean(valid.map((each) => each.pillars[id])));
  return {
    model,
    ...totals,
    ci95: scores.length < 2 ? null : (1.96 * sampleStandardDeviation(scores)) / Math.sqrt(scores.length),
    success_rate: pillars?.TO ?? null,
    pillars,
    ...adjust(totals, budget),
  };
}

export type ModelSummary = ReturnType<typeof summarizeModel>;
