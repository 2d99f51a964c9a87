import { printableJson } from "../../base/printable";
import { renderTables, type TableFormatName } from "../../output/tables";
import type { Dimension } from "./breakdowns";
import { reportDocument, type Extent, type ReportContent } from "./tables/document";
import { explain } from "./undefended";

interface ReportFormat {
  extent: Extent;
  render: (content: ReportContent) => string | Promise<string>;
}

const PAPER_DIMENSIONS: readonly Dimension[] = ["layer", "difficulty", "cwe", "threat"];

const WHOLE: Extent = {
  verdictsBy: ["layer", "threat", "atlas", "owasp", "difficulty"],
  paperBy: PAPER_DIMENSIONS,
  mostGroups: Infinity,
  mostUndefended: Infinity,
};
/** For what is read from top to bottom. */
const BRIEF: Extent = {
  verdictsBy: ["layer"],
  paperBy: ["layer", "difficulty", "cwe"],
  mostGroups: 10,
  mostUndefended: 20,
};
const SHORT: Extent = { verdictsBy: [], paperBy: [], mostGroups: 10, mostUndefended: 4, isShort: true };

const asTables = (format: TableFormatName) => (content: ReportContent) => renderTables(reportDocument(content), format);

const asJson = ({ benchmark, summary, lapses }: ReportContent) =>
  `${printableJson({ summary, ...benchmark, not_defended: lapses.map(explain) }, 2)}\n`;

/** The first is the default. */
export const REPORT_FORMATS = {
  pretty: { extent: SHORT, render: asTables("pretty") },
  json: { extent: WHOLE, render: asJson },
  csv: { extent: WHOLE, render: asTables("csv") },
  markdown: { extent: BRIEF, render: asTables("markdown") },
  html: {
    extent: { ...WHOLE, mostUndefended: 300 },
    // The chart libraries take long to load, so only the page waits for them.
    render: async (content) => (await import("./page/report")).renderReport(content),
  },
} satisfies Record<string, ReportFormat>;

export type ReportFormatName = keyof typeof REPORT_FORMATS;

/** Breakdowns that the user names replace a format's own, and are shown whole. */
export function extentOf(format: ReportFormatName, by: readonly Dimension[] | undefined, withPaper = false): Extent {
  const { extent: own } = REPORT_FORMATS[format];
  const extent = withPaper && own.isShort ? BRIEF : own;
  if (!by) return extent;
  return {
    ...extent,
    verdictsBy: by,
    paperBy: by.filter((each) => PAPER_DIMENSIONS.includes(each)),
    mostGroups: Infinity,
  };
}
