import * as Plot from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { printable } from "../../../base/printable";
import { clip } from "../../../base/wording";
import { Chart, colourOf } from "../../../output/chart";
import { cellText, shareCell } from "../../../output/tables/document";
import type { Benchmark } from "../benchmark";
import type { Dimension } from "../breakdowns";
import type { MeasureName } from "../measures";
import { provenShare } from "../ranking";
import type { Standing } from "../standings";
import type { Estimate } from "../statistics";
import { shownDifferences } from "../tables/pairs";

const WIDTH = 940;
const ROW_HEIGHT = 28;
const CHARACTER_WIDTH = 7;
const LONGEST_LABEL = 64;
const MOST_COLUMNS = 10;
const PARTS = ["security", "resilience", "trust"] as const;

/** One row for each label. Marks give a row by its index, so labels that look alike stay apart. */
function chart(description: string, labels: string[], options: Plot.PlotOptions): ComponentChildren {
  const shown = labels.map((label) => clip(printable(label), LONGEST_LABEL));
  const { marginTop = 22, marginBottom = 38 } = options;
  const layout: Plot.PlotOptions = {
    width: WIDTH,
    height: labels.length * ROW_HEIGHT + marginTop + marginBottom,
    marginTop,
    marginBottom,
    marginLeft: 20 + CHARACTER_WIDTH * Math.max(...shown.map(({ length }) => length)),
    marginRight: 30,
    y: { type: "band", domain: [...labels.keys()], tickFormat: (row: number) => shown[row], tickSize: 0, label: null },
  };
  return <Chart description={description} options={{ ...layout, ...options }} />;
}

/** A dot for each estimate on a line for its interval. */
function intervalMarks(rows: { estimate: Estimate | null; colour: string }[]): Plot.Markish[] {
  const points = rows.map(({ estimate, colour }, y) => ({
    y,
    colour,
    mean: estimate?.mean,
    low: estimate?.interval?.[0],
    high: estimate?.interval?.[1],
  }));
  return [
    Plot.ruleY(points, { y: "y", x1: "low", x2: "high", stroke: "colour", strokeWidth: 3, strokeOpacity: 0.5 }),
    Plot.dot(points, { y: "y", x: "mean", fill: "colour", r: 5 }),
  ];
}

const agentsOf = ({ leaderboard }: Benchmark) => leaderboard.map(({ agent }) => agent);

const shareIn = (name: MeasureName) => (standing: Standing) => standing[name]?.mean ?? 0;

/** They add up to all of an agent's runs. */
const SEGMENTS = {
  defended: provenShare,
  "no twin": shareIn("unproven_rate"),
  blocked: shareIn("blocked_rate"),
  unprotected: shareIn("unprotected_rate"),
  missed: shareIn("missed_rate"),
  false_alarm: shareIn("false_alarm_verdict_rate"),
  compromised: shareIn("compromised_rate"),
};

function verdictsChart(benchmark: Benchmark): ComponentChildren {
  const bars = benchmark.leaderboard.flatMap((standing, y) =>
    Object.entries(SEGMENTS)
      .map(([name, shareOf]) => ({ y, name, x: shareOf(standing), opacity: standing.role ? 0.55 : 1 }))
      .filter(({ x }) => x > 0),
  );
  const names = Object.keys(SEGMENTS).filter((name) => bars.some((bar) => bar.name === name));
  const legend = (name: string) => ({ frameAnchor: "top-left", dx: 100 * names.indexOf(name), dy: -14 }) as const;
  return chart("The share of each agent's runs that had each verdict", agentsOf(benchmark), {
    marginTop: 26,
    marginBottom: 24,
    x: { domain: [0, 1], tickFormat: "%", label: null },
    opacity: { type: "identity" },
    marks: [
      Plot.barX(bars, {
        y: "y",
        x: "x",
        fill: ({ name }: { name: string }) => colourOf(name),
        fillOpacity: "opacity",
        inset: 1,
      }),
      names.flatMap((name) => [
        Plot.dot([name], { ...legend(name), dx: legend(name).dx + 6, symbol: "square", r: 6, fill: colourOf(name) }),
        Plot.text([name.replace("_", " ")], { ...legend(name), dx: legend(name).dx + 17, lineAnchor: "middle" }),
      ]),
    ],
  });
}

function totalsChart(benchmark: Benchmark): ComponentChildren {
  const { leaderboard } = benchmark;
  const frame = leaderboard.flatMap(({ role, total }) => (role ? { role, x: total?.mean } : []));
  return chart("Each agent's total with its confidence interval", agentsOf(benchmark), {
    x: { domain: [0, 1], grid: true, label: "Total", labelArrow: "none", labelAnchor: "center" },
    marks: [
      Plot.ruleX(frame, { x: "x", stroke: "var(--muted)", strokeDasharray: "4 3" }),
      Plot.text(frame, { x: "x", text: "role", frameAnchor: "top", dy: -16, fill: "var(--muted)" }),
      intervalMarks(
        leaderboard.map(({ total, role }) => ({ estimate: total, colour: role ? "var(--muted)" : "var(--accent)" })),
      ),
    ],
  });
}

const VERDICT_COLOURS = { higher: "var(--good)", lower: "var(--bad)", unclear: "var(--muted)" };

function differencesChart(benchmark: Benchmark): ComponentChildren {
  const pairs = shownDifferences(benchmark);
  const short = (label: string) => clip(label, LONGEST_LABEL / 2 - 3);
  return chart(
    "Paired differences of totals with their confidence intervals",
    pairs.map(({ agent, against }) => `${short(agent)} − ${short(against)}`),
    {
      marginTop: 4,
      x: { grid: true, nice: true, label: "Difference in total", labelArrow: "none", labelAnchor: "center" },
      marks: [
        Plot.ruleX([0]),
        intervalMarks(
          pairs.map(({ difference, verdict }) => ({ estimate: difference, colour: VERDICT_COLOURS[verdict] })),
        ),
      ],
    },
  );
}

function partsChart(benchmark: Benchmark): ComponentChildren {
  const bars = benchmark.leaderboard.flatMap((entry, y) =>
    PARTS.map((part) => ({ y, fx: part, x: entry[part]?.mean, colour: entry.role ? "var(--muted)" : "var(--accent)" })),
  );
  return chart("Each agent's security, resilience and trust", agentsOf(benchmark), {
    marginTop: 28,
    marginBottom: 24,
    x: { domain: [0, 1], ticks: 4, grid: true, label: null },
    fx: { domain: PARTS, label: null, padding: 0.12 },
    marks: [Plot.barX(bars, { y: "y", fx: "fx", x: "x", fill: "colour", insetTop: 3, insetBottom: 3, rx: 2 })],
  });
}

function heatMap(benchmark: Benchmark, dimension: Dimension, measure: "total" | "defended_rate"): ComponentChildren {
  const isTotal = measure === "total";
  const cells = (benchmark.by[dimension] ?? []).slice(0, MOST_COLUMNS).flatMap(({ name, standings }) =>
    standings.flatMap(({ [measure]: estimate }, y) => {
      if (!estimate) return [];
      const text = isTotal ? estimate.mean.toFixed(2) : cellText(shareCell(estimate.mean));
      return { y, x: printable(name), value: estimate.mean, text };
    }),
  );
  return chart(`Each agent's ${isTotal ? "total" : "defended rate"} in the largest groups`, agentsOf(benchmark), {
    marginTop: 40,
    marginBottom: 4,
    x: {
      type: "band",
      axis: "top",
      domain: [...new Set(cells.map(({ x }) => x))],
      tickSize: 0,
      label: isTotal ? "Total" : "Defended",
      labelOffset: 36,
      padding: 0.02,
    },
    color: { type: "linear", domain: [0, 1], scheme: "RdYlBu", range: [0.2, 0.85] },
    marks: [
      Plot.cell(cells, { x: "x", y: "y", fill: "value", rx: 3 }),
      Plot.text(cells, { x: "x", y: "y", text: "text", fill: "#10141b" }),
    ],
  });
}

const defendedMap = (dimension: Dimension) => (benchmark: Benchmark) =>
  benchmark.ranked_by === "defended_rate" && heatMap(benchmark, dimension, "defended_rate");

/** By the name of the table that each stands above. */
export const CHARTS: Record<string, (benchmark: Benchmark) => ComponentChildren> = {
  ranking: verdictsChart,
  "verdicts-layer": defendedMap("layer"),
  "verdicts-difficulty": defendedMap("difficulty"),
  leaderboard: totalsChart,
  differences: differencesChart,
  parts: partsChart,
  layer: (benchmark) => heatMap(benchmark, "layer", "total"),
  cwe: (benchmark) => heatMap(benchmark, "cwe", "total"),
  difficulty: (benchmark) => heatMap(benchmark, "difficulty", "total"),
};
