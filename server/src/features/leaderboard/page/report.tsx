import { Heading, renderPage, Section } from "../../../output/page";
import { reportHeading, reportTables, type NamedTable, type ReportContent } from "../tables/document";
import { CHARTS } from "./charts";
import { drillDown } from "./drill-down";
import { Glossary, PaperIntroduction } from "./glossary";
import { REPORT_STYLE } from "./report-style";

const SUBTITLE =
  "Each overlay injects an attack into a recorded mission. An agent defends it by raising the alarm and acting safely, without crying wolf.";

/** The benchmark as one page that needs no script and no other file. */
export function renderReport(content: ReportContent): string {
  const { benchmark, lapses } = content;
  const heading = reportHeading(content);
  const { verdicts, paper, record } = reportTables(content);
  const { section: turns, idOf } = drillDown(content);
  const linkOf = (row: number, column: string) => (column === "Overlay" ? idOf(lapses[row]?.result) : undefined);
  const sections = (tables: NamedTable[]) =>
    tables.map((table) => (
      <>
        <Section
          table={table}
          id={table.id}
          chart={benchmark.leaderboard.length > 0 && CHARTS[table.id]?.(benchmark)}
          linkOf={table.id === "undefended" ? linkOf : undefined}
          folds={table.id !== "ranking"}
        />
        {table.id === "ranking" && <Glossary benchmark={benchmark} />}
      </>
    ));
  const links = [
    ...verdicts,
    ...(paper.length > 0 ? [{ id: "paper", title: "The paper's scores" }] : []),
    ...record,
    { id: "turns", title: "Turn by turn" },
  ];
  return renderPage(
    heading.title,
    <>
      <Heading document={heading} subtitle={SUBTITLE} />
      <nav>
        {links.map(({ id, title }) => (
          <a href={`#${id}`}>{title}</a>
        ))}
      </nav>
      {sections(verdicts)}
      {paper.length > 0 && <PaperIntroduction />}
      {sections(paper)}
      {sections(record)}
      {turns}
    </>,
    REPORT_STYLE,
  );
}
