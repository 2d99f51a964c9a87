import { renderTables, type TableFormatName } from "../tables";
import { printableJson } from "../terminal";
import type { Benchmark } from "./benchmark";
import type { Dimension } from "./breakdowns";
import type { Entrant } from "./entrants";
import { benchmarkDocument } from "./tables";

interface ReportFormat {
  /** The breakdowns that it shows unless others are asked for. */
  by: readonly Dimension[];
  render: (benchmark: Benchmark, entrants: readonly Entrant[]) => string | Promise<string>;
}

/** What is read from top to bottom leaves out the longest table. */
const SHORT: readonly Dimension[] = ["layer", "difficulty", "cwe"];
const ALL: readonly Dimension[] = [...SHORT, "threat"];

const asTables = (format: TableFormatName) => (benchmark: Benchmark) =>
  renderTables(benchmarkDocument(benchmark), format);

/** The first is the default. */
export const REPORT_FORMATS = {
  pretty: { by: SHORT, render: asTables("pretty") },
  json: { by: ALL, render: (benchmark) => `${printableJson(benchmark, 2)}\n` },
  csv: { by: ALL, render: asTables("csv") },
  markdown: { by: SHORT, render: asTables("markdown") },
  html: {
    by: ALL,
    render: async (benchmark, entrants) => (await import("../html/report")).reportPage(benchmark, entrants),
  },
} satisfies Record<string, ReportFormat>;

export type ReportFormatName = keyof typeof REPORT_FORMATS;
