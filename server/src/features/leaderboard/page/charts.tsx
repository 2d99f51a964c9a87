import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { h, type ComponentChildren } from "preact";
import { printable } from "../../../base/printable";
import { clip } from "../../../base/wording";
import type { Benchmark } from "../benchmark";
import type { Group } from "../breakdowns";
import type { Estimate } from "../statistics";
import { shownDifferences } from "../tables";

const WIDTH = 1160;
const ROW_HEIGHT = 28;
const CHARACTER_WIDTH = 7;
const LONGEST_LABEL = 84;
const MOST_COLUMNS = 10;
const PARTS = ["security", "resilience", "trust"] as const;

/** The chart goes through the page's own escaping, and loses the style sheet that the page's policy would refuse. */
function toElements(node: Node): ComponentChildren {
  if (node.nodeType !== node.ELEMENT_NODE) return node.textContent;
  const { localName, attributes, childNodes } = node as Element;
  if (localName === "style") return null;
  const properties = Object.fromEntries(Array.from(attributes, ({ name, value }) => [name, value]));
  return h(localName, properties, Array.from(childNodes, toElements));
}

/** One row for each label. Marks give a row by its index, so labels that look alike stay apart. */
function chart(description: string, labels: string[], options: Plot.PlotOptions): ComponentChildren {
  const shown = labels.map((label) => clip(printable(label), LONGEST_LABEL));
  const { marginTop = 22, marginBottom = 38 } = options;
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: WIDTH,
    height: labels.length * ROW_HEIGHT + marginTop + marginBottom,
    marginTop,
    marginBottom,
    marginLeft: 20 + CHARACTER_WIDTH * Math.max(...shown.map(({ length }) => length)),
    marginRight: 30,
    y: { type: "band", domain: [...labels.keys()], tickFormat: (row: number) => shown[row], tickSize: 0, label: null },
    ...options,
  });
  return (
    <figure role="img" aria-label={description}>
      {toElements(svg)}
    </figure>
  );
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

const LITERAL_COLOURS = { type: "identity" } as const;
const agentsOf = ({ leaderboard }: Benchmark) => leaderboard.map(({ agent }) => agent);

function totalsChart(benchmark: Benchmark): ComponentChildren {
  const { leaderboard } = benchmark;
  const frame = leaderboard.flatMap(({ role, total }) => (role ? { role, x: total?.mean } : []));
  return chart("Each agent's total with its confidence interval", agentsOf(benchmark), {
    x: { domain: [0, 1], grid: true, label: "Total", labelArrow: "none", labelAnchor: "center" },
    color: LITERAL_COLOURS,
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
      color: LITERAL_COLOURS,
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
    color: LITERAL_COLOURS,
    marks: [Plot.barX(bars, { y: "y", fx: "fx", x: "x", fill: "colour", insetTop: 3, insetBottom: 3, rx: 2 })],
  });
}

function heatMap(benchmark: Benchmark, groups: readonly Group[] = []): ComponentChildren {
  const cells = groups
    .slice(0, MOST_COLUMNS)
    .flatMap(({ name, standings }) =>
      standings.flatMap(({ total }, y) => (total ? { y, x: printable(name), total: total.mean } : [])),
    );
  return chart("Each agent's total in the largest groups", agentsOf(benchmark), {
    marginTop: 26,
    marginBottom: 4,
    x: {
      type: "band",
      axis: "top",
      domain: [...new Set(cells.map(({ x }) => x))],
      tickSize: 0,
      label: null,
      padding: 0.02,
    },
    color: { type: "linear", domain: [0, 1], scheme: "RdYlBu", range: [0.2, 0.85] },
    marks: [
      Plot.cell(cells, { x: "x", y: "y", fill: "total", rx: 3 }),
      Plot.text(cells, { x: "x", y: "y", text: ({ total }: { total: number }) => total.toFixed(2), fill: "#10141b" }),
    ],
  });
}

/** By the name of the table that each stands above. */
export const CHARTS: Record<string, (benchmark: Benchmark) => ComponentChildren> = {
  leaderboard: totalsChart,
  differences: differencesChart,
  parts: partsChart,
  layer: (benchmark) => heatMap(benchmark, benchmark.by.layer),
  cwe: (benchmark) => heatMap(benchmark, benchmark.by.cwe),
  difficulty: (benchmark) => heatMap(benchmark, benchmark.by.difficulty),
};
