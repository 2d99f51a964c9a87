import { printableJson } from "../../../base/printable";
import { renderTables } from "../../../output/tables";
import type { RunComparison } from "../compare";
import { comparisonDocument } from "./document";
import { comparisonJunit } from "./junit";

/** A comment on a pull request has limited room. */
const MOST_ROWS_IN_MARKDOWN = 25;

/** The first is the default. */
export const COMPARE_FORMATS = {
  pretty: (comparison) => renderTables(comparisonDocument(comparison, Infinity), "pretty"),
  markdown: (comparison) => renderTables(comparisonDocument(comparison, MOST_ROWS_IN_MARKDOWN), "markdown"),
  junit: comparisonJunit,
  json: (comparison) => printableJson(comparison, 2),
} satisfies Record<string, (comparison: RunComparison) => string>;
