import { figure, percent, type Cell } from "../../../output/tables/document";
import type { Benchmark } from "../benchmark";
import type { Dimension, Group } from "../breakdowns";
import type { MeasureName } from "../measures";
import type { Standing } from "../standings";
import type { Estimate } from "../statistics";

export type Columns<Item> = Record<string, (item: Item) => Cell>;

export const AGENT: Columns<{ agent: string }> = { Agent: ({ agent }) => agent };
export const SIZE: Columns<Standing> = { N: ({ overlays }) => overlays };

export const withInterval = (estimate: Estimate | null, style?: "signed"): Cell =>
  figure(estimate?.mean, { interval: estimate?.interval, style });

export const spread = (name: MeasureName) => (standing: Standing) =>
  figure(standing[name]?.mean, { deviation: standing[name]?.deviation });

export const rate = (name: MeasureName) => (standing: Standing) => percent(standing[name]?.mean, 1);

export const turns = (name: MeasureName) => (standing: Standing) => figure(standing[name]?.mean, { digits: 1 });

/** As if each overlay had been played once, so that repeats do not count against an agent. */
export const calls = (name: MeasureName) => (standing: Standing) => {
  const total = Number(((standing[name]?.mean ?? 0) * (standing[name]?.n ?? 0)).toFixed(6));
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

export const HEADINGS: Record<Dimension, string> = {
  layer: "Layer",
  threat: "Threat",
  cwe: "CWE",
  difficulty: "Difficulty",
  overlay: "Overlay",
  atlas: "ATLAS technique",
  owasp: "OWASP risk",
};

/** A heading inside a title. */
export const groupName = (dimension: Dimension): string => HEADINGS[dimension].replace(/^[A-Z][a-z]+$/, dimension);

export type GroupRow = Standing & { group: Group };

/** Each agent in each group. The floor and the ceiling get columns, unless there is nobody else. */
export function groupRows(benchmark: Benchmark, dimension: Dimension, mostGroups: number) {
  const groups = benchmark.by[dimension] ?? [];
  const hasAgents = benchmark.leaderboard.some(({ role }) => !role);
  const rows = groups
    .slice(0, mostGroups)
    .flatMap((group) =>
      group.standings.filter(({ role }) => !hasAgents || !role).map((standing): GroupRow => ({ ...standing, group })),
    );
  const notes =
    groups.length > mostGroups
      ? [`The ${mostGroups} commonest of ${groups.length}. "--by ${dimension}" shows all.`]
      : [];
  return { rows, notes };
}

/** The floor under a row's agent, in its group. */
export function floorIn({ floors }: Benchmark, { agent, group }: GroupRow): Standing | undefined {
  const floor = floors.find(({ under }) => under.includes(agent));
  return group.standings.find((standing) => standing.role === "floor" && standing.agent === floor?.agent);
}
