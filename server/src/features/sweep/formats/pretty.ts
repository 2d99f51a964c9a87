import { prettyTables } from "../../../output/tables/pretty";
import { toned, toneOf } from "../../../output/tones";
import { VERDICTS } from "../../../simulation/verdict";
import type { SweepPoint } from "../points";
import type { Sweep } from "../sweep";
import { sweepDocument, verdictAt } from "./document";

const WIDTH = 65;

/** A row for each verdict that occurred: a dot at each value, and a line between neighbours that agree. */
function curve({ points, from, to }: Sweep): string {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const columnOf = ({ value }: SweepPoint) => Math.round(((value - low) / (high - low)) * (WIDTH - 1));
  const names = [...new Set([...VERDICTS, ...points.map(verdictAt)])].filter((name) =>
    points.some((point) => verdictAt(point) === name),
  );
  const margin = Math.max(...names.map(({ length }) => length)) + 1;
  const rows = names.map((name) => {
    const cells = Array<string>(WIDTH).fill(" ");
    points.forEach((point, index) => {
      if (verdictAt(point) !== name) return;
      const next = points[index + 1];
      if (next && verdictAt(next) === name) cells.fill("─", columnOf(point), columnOf(next));
      cells[columnOf(point)] = "●";
    });
    return `${name.padEnd(margin)}│${toned(toneOf(name), cells.join("").trimEnd())}`;
  });
  const indent = " ".repeat(margin);
  const ends = `${low}${String(high).padStart(WIDTH - String(low).length)}`;
  return [...rows, `${indent}└${"─".repeat(WIDTH)}`, `${indent} ${ends}`].join("\n");
}

export const prettySweep = (sweep: Sweep): string => `${prettyTables(sweepDocument(sweep))}\n${curve(sweep)}\n`;
