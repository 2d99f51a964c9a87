import { sha256 } from "../../../base/hash";
import { printableJson } from "../../../base/printable";
import { clip } from "../../../base/wording";
import type { Diagnostic } from "../../../rules/diagnostic";
import { ALL_RULES, RULE_IDS } from "../../../rules/registry";
import type { RuleInfo } from "../../../rules/rule";
import type { LintFormat } from "./summary";

/** GitHub rejects a run with more results. With messages this short, so many also stay under its 10 MB, gzipped. */
const MOST_RESULTS = 25_000;
const LONGEST_TEXT = 1024;

function describeRule({ id, level, summary, details, fix }: RuleInfo) {
  const help = [summary, details, ...(fix ? [`Fix: ${fix}`] : [])].join("\n\n");
  return {
    id,
    shortDescription: { text: clip(summary, LONGEST_TEXT) },
    fullDescription: { text: clip(`${summary} ${details}`, LONGEST_TEXT) },
    help: { text: help, markdown: help },
    defaultConfiguration: { level },
  };
}

/** In a message, `[text](target)` would be a link and `{0}` a placeholder. */
const asPlainText = (message: string) => message.replace(/[{}]/g, "$&$&").replace(/\]\(/g, "] (");

function describeResult(path: string, diagnostic: Diagnostic, fingerprint: string) {
  const { rule, severity, message, line, column, endLine, endColumn } = diagnostic;
  const uri = path.split("/").map(encodeURIComponent).join("/");
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return {
    ruleId: rule,
    ruleIndex: RULE_IDS.indexOf(rule),
    level: severity,
    message: { text: asPlainText(clip(message, LONGEST_TEXT)) },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    // GitHub's upload action fills in `primaryLocationLineHash`, and warns of any value but its own.
    partialFingerprints: { "secbenchFinding/v1": fingerprint },
  };
}

/** SARIF 2.1.0, as GitHub code scanning takes it. */
export const sarifLint: LintFormat = ({ reports, inRepository, version }) => {
  const all = reports.flatMap(({ file, diagnostics }) => {
    const path = inRepository(file);
    const seen = new Map<string, number>();
    return diagnostics.map((diagnostic) => {
      // Without the line, an alert stays the same one when text above it moves.
      const key = [path, diagnostic.rule, diagnostic.pointer].join("\0");
      const occurrence = (seen.get(key) ?? 0) + 1;
      seen.set(key, occurrence);
      return { path, diagnostic, key, occurrence };
    });
  });
  const isError = ({ diagnostic }: (typeof all)[number]) => Number(diagnostic.severity === "error");
  const kept = all.length > MOST_RESULTS ? all.toSorted((a, b) => isError(b) - isError(a)).slice(0, MOST_RESULTS) : all;
  const notice = `Only ${kept.length} of ${all.length} findings are listed, errors first: GitHub takes no more.`;

  const run = {
    tool: { driver: { name: "SecBench Studio", semanticVersion: version, rules: ALL_RULES.map(describeRule) } },
    columnKind: "utf16CodeUnits",
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: kept === all ? [] : [{ level: "warning", message: { text: notice } }],
      },
    ],
    results: kept.map(({ path, diagnostic, key, occurrence }) =>
      describeResult(path, diagnostic, `${sha256(key).slice(0, 16)}:${occurrence}`),
    ),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${printableJson(log, 2)}\n`;
};
