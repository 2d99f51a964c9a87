import { Heading, renderPage, Section } from "../../../output/page";
import type { Benchmark } from "../benchmark";
import type { Entrant } from "../entrants";
import { benchmarkDocument } from "../tables";
import { CHARTS } from "./charts";
import { DrillDown } from "./drill-down";
import { REPORT_STYLE } from "./report-style";

/** The benchmark as one page that needs no script and no other file. */
export function renderReport(benchmark: Benchmark, entrants: readonly Entrant[]): string {
  const document = benchmarkDocument(benchmark);
  const hasComparison = benchmark.leaderboard.length > 0;
  return renderPage(
    document.title,
    <>
      <Heading document={document} />
      <nav>
        {document.tables.map(({ id, title }) => (
          <a href={`#${id}`}>{title}</a>
        ))}
        <a href="#turns">Turn by turn</a>
      </nav>
      {document.tables.map((table) => (
        <Section table={table} id={table.id} chart={hasComparison && CHARTS[table.id]?.(benchmark)} />
      ))}
      <DrillDown entrants={entrants} weights={benchmark.weights ?? undefined} />
    </>,
    REPORT_STYLE,
  );
}
