import { printable } from "../../../base/printable";
import type { Diagnostic } from "../../../rules/diagnostic";
import type { LintFormat } from "./summary";

/** The runner decodes these, and nothing else. */
const escapeData = (text: string) => printable(text.replace(/[%\r\n]/g, encodeURIComponent));
const escapeProperty = (text: string) => escapeData(text).replace(/[:,]/g, encodeURIComponent);

function annotation(file: string, { rule, severity, message, line, column, endLine, endColumn }: Diagnostic): string {
  // GitHub refuses columns on an annotation that spans lines.
  const columns = endLine === line ? `,col=${column},endColumn=${endColumn}` : "";
  const place = `file=${escapeProperty(file)},line=${line},endLine=${endLine}${columns}`;
  // The log shows the message alone, so it repeats the place.
  const text = escapeData(`${file}:${line}:${column}: ${message}`);
  return `::${severity} ${place},title=${escapeProperty(`secbench (${rule})`)}::${text}\n`;
}

/** Workflow commands, which GitHub Actions turns into annotations. */
export const githubLint: LintFormat = ({ reports, inRepository }) =>
  reports.flatMap(({ file, diagnostics }) => diagnostics.map((each) => annotation(inRepository(file), each))).join("");
