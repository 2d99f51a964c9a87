import { nearest } from "../../base/wording";
import type { JsonDocument } from "../../json/document";
import { inexactNumbers, type InexactNumber } from "../../json/numbers";
import { checkFormat, type Draft, type Format, type JsonSchema, type Violation } from "../../json/schema";
import { member, valueAt } from "../../json/value";

/** Any JSON file, measured against its format. */
export interface DocumentSubject<T = unknown> {
  document: JsonDocument;
  schema: () => JsonSchema;
  violations: readonly Violation[];
  draft: Draft<T>;
  /** Empty for text with a syntax error. */
  inexactNumbers: readonly InexactNumber[];
}

export function examine<T>(document: JsonDocument, format: Format<T>): DocumentSubject<T> {
  const { draft, violations } = checkFormat(format, document.value);
  const numbers = document.errors.length > 0 ? [] : inexactNumbers(document);
  return { document, schema: format.schema, draft, violations, inexactNumbers: numbers };
}

/** The key that an unknown one is probably a slip for: a near one that the object does not have yet. */
export function intendedKey(
  { document }: DocumentSubject,
  { path, schema, key }: Violation & { key: string },
): string | undefined {
  const object = valueAt(document.value, path);
  return nearest(
    key,
    Object.keys(schema.properties ?? {}).filter((known) => member(object, known) === undefined),
  )[0];
}
