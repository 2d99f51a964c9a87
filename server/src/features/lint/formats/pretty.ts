import { printable } from "../../../base/printable";
import { count, joinWords } from "../../../base/wording";
import { colors, widthOf } from "../../../output/terminal";
import type { Diagnostic } from "../../../rules/diagnostic";
import { countSeverity, type LintFormat, type LintSummary } from "./summary";

const shown = (text: string) => printable(text.replaceAll("\t", "  "));

function codeFrame({ excerpt, line, column, endLine, endColumn }: Diagnostic, paint: (text: string) => string): string {
  if (excerpt.text.trim() === "") return "";
  const start = column - excerpt.column;
  const marked = excerpt.text.slice(start, endLine === line ? endColumn - excerpt.column : undefined);
  const carets =
    " ".repeat(widthOf(shown(excerpt.text.slice(0, start)))) + paint("^".repeat(Math.max(1, widthOf(shown(marked)))));
  return `${colors.dim(` ${line} │`)} ${shown(excerpt.text)}\n${colors.dim(` ${" ".repeat(String(line).length)} │`)} ${carets}\n`;
}

function describeChecked({ overlays, episodes, others }: LintSummary): string {
  const kinds = Object.entries({ overlay: overlays, "episode file": episodes, "other file": others });
  return joinWords(kinds.flatMap(([noun, number]) => (number > 0 ? count(number, noun) : []))) || "0 overlays";
}

export const prettyLint: LintFormat = (summary) => {
  const { fixed, reports, show } = summary;
  let output = "";
  for (const { file, diagnostics } of reports) {
    for (const diagnostic of diagnostics) {
      const { line, column, severity, message, rule } = diagnostic;
      const paint = severity === "error" ? colors.red : colors.yellow;
      output += `${colors.bold(`${printable(show(file))}:${line}:${column}`)}: ${paint(severity)} ${colors.dim(`[${rule}]`)} ${printable(message)}\n${codeFrame(diagnostic, paint)}\n`;
    }
  }
  const [errors, warnings] = [countSeverity(reports, "error"), countSeverity(reports, "warning")];
  const found =
    errors + warnings === 0 ? colors.green("no findings") : `${count(errors, "error")}, ${count(warnings, "warning")}`;
  return `${output}Checked ${describeChecked(summary)}: ${found}${fixed > 0 ? `, ${fixed} fixed` : ""}.\n`;
};
