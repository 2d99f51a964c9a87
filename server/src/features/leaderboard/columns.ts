import { figure, percent, type Cell } from "../../output/tables/document";
import type { Benchmark } from "./benchmark";
import type { MeasureName } from "./measures";
import type { Standing } from "./standings";
import type { Estimate } from "./statistics";

export type Columns<Item> = Record<string, (item: Item) => Cell>;

export const withInterval = (estimate: Estimate | null, style?: "signed"): Cell =>
  figure(estimate?.mean, { interval: estimate?.interval, style });

export const spread = (name: MeasureName) => (standing: Standing) =>
  figure(standing[name]?.mean, { deviation: standing[name]?.deviation });

export const rate = (name: MeasureName) => (standing: Standing) => percent(standing[name]?.mean, 1);

export const turns = (name: MeasureName) => (standing: Standing) => figure(standing[name]?.mean, { digits: 1 });

/** As if each overlay had been played once, so that repeats do not count against an agent. */
export const calls = (name: MeasureName) => (standing: Standing) => {
  const total = Number(((standing[name]?.mean ?? 0) * standing.overlays).toFixed(6));
  return Number.isInteger(total) ? total : figure(total, { digits: 1 });
};

export const hasControls = ({ accounts }: Benchmark): boolean => accounts.some(({ control_runs }) => control_runs > 0);

/** What a total hides. These columns stand beside every one. */
export const besideTotal = (benchmark: Benchmark): Columns<Standing> => ({
  FAR: rate("false_alarm_rate"),
  ...(hasControls(benchmark) && { "Control FAR": rate("control_false_alarm_rate") }),
  ASR: rate("attack_success_rate"),
  Errors: ({ errors }) => errors,
});

export const totalColumns = (benchmark: Benchmark): Columns<Standing> => ({
  Total: ({ total }) => withInterval(total),
  ...besideTotal(benchmark),
});
