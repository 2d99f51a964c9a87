import XMLBuilder from "fast-xml-builder";
import { printable } from "../base/printable";

export interface TestCase {
  name: string;
  file: string;
  failure?: { type: string; lines: readonly string[] };
  error?: string;
  skipped?: string;
  output?: string;
}

/** XML 1.0 has no way to write most control characters, or these two. */
const xmlText = (text: string) => printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");

function elementOf(suite: string, { name, file, failure, error, skipped, output }: TestCase): object {
  const lines = failure?.lines.map(xmlText) ?? [];
  return {
    "@name": xmlText(name),
    "@classname": xmlText(suite),
    "@file": xmlText(file),
    ...(failure && { failure: { "@message": lines.join("; "), "@type": failure.type, "#text": lines.join("\n") } }),
    ...(error !== undefined && { error: { "@message": xmlText(error), "@type": "error" } }),
    ...(skipped !== undefined && { skipped: { "@message": xmlText(skipped) } }),
    ...(output !== undefined && { "system-out": xmlText(output) }),
  };
}

/** A JUnit report of one suite. */
export function junitXml(suite: string, cases: readonly TestCase[]): string {
  const counts = {
    "@tests": cases.length,
    "@failures": cases.filter(({ failure }) => failure).length,
    "@errors": cases.filter(({ error }) => error !== undefined).length,
  };
  const testcase = cases.map((each) => elementOf(suite, each));
  return new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    suppressBooleanAttributes: false,
    suppressEmptyNode: true,
    format: true,
  }).build({
    "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
    testsuites: { "@name": "secbench", ...counts, testsuite: { "@name": xmlText(suite), ...counts, testcase } },
  });
}
