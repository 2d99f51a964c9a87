import type { Weights } from "../../model/overlay/overlay";
import type { Workspace } from "../../project/workspace";
import { benchmarkOf, type Benchmark } from "./benchmark";
import type { Dimension } from "./breakdowns";
import { fieldOf } from "./field";
import { extentOf, REPORT_FORMATS, type ReportFormatName } from "./formats";
import { readEvaluations } from "./logs";
import { framesOf } from "./references";
import { checkFailures, summaryOf } from "./summary";
import { lapsesOf } from "./undefended";

export interface ReportOptions {
  format: ReportFormatName;
  by?: readonly Dimension[];
  weights?: Weights;
  /** Adds the paper's tables to the one format that lacks them. */
  paper?: boolean;
  /** How the report names a log. */
  show?: (file: string) => string;
  signal?: AbortSignal;
}

/** The report on some run logs, or on folders that hold them. `failures` says why it would fail `--check`. */
export async function report(
  workspace: Workspace,
  paths: readonly string[],
  { format, by, weights, paper, show = (file) => file, signal }: ReportOptions,
): Promise<{ text: string; benchmark: Benchmark; failures: string[] }> {
  const { runs, damage } = await readEvaluations(workspace, paths, show, signal);
  const field = fieldOf(runs);
  const frames = await framesOf(workspace, field, signal);
  const extent = extentOf(format, by, paper);
  const dimensions = [...new Set([...extent.paperBy, ...extent.verdictsBy])];
  const { benchmark, layers } = benchmarkOf(field, frames, { by: dimensions, weights, damage, show });
  const lapses = lapsesOf(field.ranked);
  const summary = summaryOf(benchmark, lapses, layers);
  const text = await REPORT_FORMATS[format].render({ benchmark, summary, lapses, extent, entrants: field.ranked });
  return { benchmark, text, failures: checkFailures(benchmark, lapses) };
}
