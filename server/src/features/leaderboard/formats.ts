import { printableJson } from "../../base/printable";
import { renderTables, type TableFormatName } from "../../output/tables";
import type { Benchmark } from "./benchmark";
import type { Dimension } from "./breakdowns";
import type { Entrant } from "./entrants";
import { benchmarkDocument } from "./tables";

/** How much of the breakdowns a format shows, unless the user names some. */
export interface Extent {
  by: readonly Dimension[];
  mostGroups?: number;
}

interface ReportFormat {
  extent: Extent;
  render: (benchmark: Benchmark, context: Extent & { entrants: readonly Entrant[] }) => string | Promise<string>;
}

/** For what is read from top to bottom. */
const BRIEF: Extent = { by: ["layer", "difficulty", "cwe"], mostGroups: 10 };
const WHOLE: Extent = { by: [...BRIEF.by, "threat"] };

const asTables =
  (format: TableFormatName): ReportFormat["render"] =>
  (benchmark, { mostGroups }) =>
    renderTables(benchmarkDocument(benchmark, mostGroups), format);

/** The first is the default. */
export const REPORT_FORMATS = {
  pretty: { extent: BRIEF, render: asTables("pretty") },
  json: { extent: WHOLE, render: (benchmark) => `${printableJson(benchmark, 2)}\n` },
  csv: { extent: WHOLE, render: asTables("csv") },
  markdown: { extent: BRIEF, render: asTables("markdown") },
  html: {
    extent: WHOLE,
    // The chart libraries take long to load, so only the page waits for them.
    render: async (benchmark, { entrants }) => (await import("./page/report")).renderReport(benchmark, entrants),
  },
} satisfies Record<string, ReportFormat>;

export type ReportFormatName = keyof typeof REPORT_FORMATS;
