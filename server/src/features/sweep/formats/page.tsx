import * as Plot from "@observablehq/plot";
import { Chart, colourOf } from "../../../output/chart";
import { Heading, renderPage, Section } from "../../../output/page";
import { VERDICTS } from "../../../simulation/verdict";
import type { SweepPoint } from "../points";
import type { Sweep } from "../sweep";
import { sweepDocument, verdictAt } from "./document";

function Curve({ points, boundaries, from, to }: Sweep) {
  const rows = [...new Set([...VERDICTS, ...points.map(verdictAt)])];
  const at = { x: "value", y: verdictAt };
  const options: Plot.PlotOptions = {
    width: 600,
    height: 70 + 36 * rows.length,
    marginLeft: 100,
    marginRight: 30,
    marginBottom: 42,
    x: { domain: [Math.min(from, to), Math.max(from, to)], inset: 10, label: "Value", labelAnchor: "center" },
    y: { type: "point", domain: rows, grid: true, tickSize: 0, label: null },
    marks: [
      Plot.ruleX(boundaries, { x: "defended", stroke: "var(--accent)", strokeDasharray: "4 3" }),
      Plot.text(boundaries, { x: "defended", text: () => "limit", frameAnchor: "top", dy: -12, fill: "var(--accent)" }),
      Plot.line(points, { ...at, stroke: "var(--muted)" }),
      Plot.dot(points, { ...at, r: 5, fill: (point: SweepPoint) => colourOf(verdictAt(point)) }),
    ],
  };
  return <Chart description="The verdict at each value" options={options} />;
}

export function sweepPage(sweep: Sweep): string {
  const document = sweepDocument(sweep);
  return renderPage(
    document.title,
    <>
      <Heading document={document} />
      {document.tables.map((table) => (
        <Section table={table} chart={<Curve {...sweep} />} />
      ))}
    </>,
  );
}
