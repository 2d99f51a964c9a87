import { didYouMean, nearest, quote, spellingOf } from "../../base/wording";
import { toPointer } from "../../json/pointer";
import type { JsonSchema, Violation } from "../../json/schema";
import { valueAt, type Path } from "../../json/value";
import { removeFix, renameFix, safe, setFix, type Fix, type Report, type Rule } from "../rule";
import { describeExpected, placeholderFor, respelled } from "./expected-value";
import { intendedKey, type DocumentSubject } from "./subject";

function nameOf(path: Path): string {
  const key = path.at(-1);
  if (key === undefined) return "The file";
  return typeof key === "number" ? `Item ${key + 1} of ${path.at(-2) ?? "the file"}` : key;
}

/** The schema for a value to offer. Turn 1, which it allows, would end a window before its start. */
function offerable({ document }: DocumentSubject, path: Path, schema: JsonSchema): JsonSchema {
  const start = path.at(-1) === "end_turn" && valueAt(document.value, path.with(-1, "start_turn"));
  return Number.isInteger(start) ? { ...schema, minimum: Math.max(start as number, schema.minimum ?? 0) } : schema;
}

function nearestValues(value: unknown, schema: JsonSchema): unknown[] {
  if (schema.enum) {
    const near = typeof value === "string" ? nearest(value, schema.enum) : [];
    return near.length > 0 ? near : schema.enum;
  }
  if (schema.type === "array" && typeof value === "string") return [[value]];
  if (typeof value !== "number" || (schema.type !== "integer" && schema.type !== "number") || !Number.isFinite(value))
    return [];
  const rounded = schema.type === "integer" ? Math.round(value) : value;
  return [Math.min(Math.max(rounded, schema.minimum ?? -Infinity), schema.maximum ?? Infinity)];
}

/** In a list of ids, a misspelt repeat is removed, as mending it would leave the id there twice. */
function respellingFix({ document }: DocumentSubject, { path, schema }: Violation, meant: unknown): Fix {
  const list = valueAt(document.value, path.slice(0, -1));
  const isRepeat = (schema.pattern ?? schema.enum) !== undefined && Array.isArray(list) && list.includes(meant);
  return isRepeat ? removeFix(path, `the repeated ${quote(meant)}`) : setFix(path, meant);
}

function badValue(subject: DocumentSubject, violation: Violation & { value: unknown }): Report {
  const { path, schema, value } = violation;
  const meant = respelled(value, schema);
  // A key pasted where its variable's name belongs must not reach a CI log.
  const found = path.at(-1) === "api_key_env" || path.at(-1) === "base_url" ? "" : `, not ${quote(value)}`;
  return {
    path,
    anchor: path.length === 0 ? "key" : undefined,
    message: `${nameOf(path)} must be ${describeExpected(schema)}${found}.${meant === undefined || !found ? "" : ` Write ${quote(meant)}.`}`,
    fixes: () =>
      meant === undefined
        ? nearestValues(value, offerable(subject, path, schema)).map((near) => setFix(path, near))
        : [safe(respellingFix(subject, violation, meant))],
  };
}

function badKey({ path, schema, key }: Violation & { key: string }): Report {
  const rule = schema.propertyNames ?? {};
  const asPointer = toPointer(key.split(/[./]/).filter(Boolean));
  const meant = new RegExp(rule.pattern ?? "").test(asPointer) ? [asPointer] : [];
  return {
    path: [...path, key],
    anchor: "key",
    message: `A key of ${nameOf(path)} must be ${describeExpected(rule)}, not ${quote(key)}.${didYouMean(meant)}`,
    fixes: () => meant.map((pointer) => renameFix([...path, key], pointer)),
  };
}

function missingKey(subject: DocumentSubject, { path, schema, key }: Violation & { key: string }): Report {
  const wanted = schema.properties?.[key] ?? {};
  const add: Fix = {
    title: `Add ${quote(key)}`,
    edits: [{ op: "set", path: [...path, key], value: placeholderFor(offerable(subject, [...path, key], wanted)) }],
  };
  return {
    path,
    anchor: "key",
    message: `${nameOf(path)} lacks the key ${quote(key)}, which must be ${describeExpected(wanted)}.`,
    fixes: () => [add],
  };
}

function misspeltKey(path: Path, key: string, meant: string): Report {
  const fix = renameFix([...path, key], meant);
  return {
    path: [...path, key],
    anchor: "key",
    message: `The required key ${quote(meant)} is missing, and ${quote(key)} is not a known key. Rename it.`,
    fixes: () => [spellingOf(key) === spellingOf(meant) ? safe(fix) : fix],
  };
}

export const schema: Rule<DocumentSubject> = {
  id: "schema",
  level: "error",
  summary: "A missing key, a wrong type, or a value outside the schema.",
  details: "A required key that is only misspelt gives one finding, on the misspelling.",
  fix: 'Safe for case and spelling (`"Sensors"`, `"cwe-345"`, `"4"`). Otherwise a choice of the nearest value.',
  check(subject, findings) {
    if (subject.violations.length === 0) return;
    const isBroken = subject.document.errors.length > 0;
    const slips = new Map<string, string>();
    for (const violation of subject.violations) {
      const meant = violation.kind === "unknown-key" && intendedKey(subject, violation);
      if (meant) slips.set(toPointer([...violation.path, meant]), violation.key);
    }

    for (const violation of subject.violations) {
      if (violation.kind === "missing-key") {
        const path = [...violation.path, violation.key];
        const slip = slips.get(toPointer(path));
        // After a syntax error, keys land in the wrong object or in none.
        if (!isBroken)
          findings.report(
            slip === undefined ? missingKey(subject, violation) : misspeltKey(violation.path, slip, violation.key),
          );
        findings.distrust(path);
      } else if (violation.kind === "bad-key") findings.report(badKey(violation));
      else if (violation.kind === "bad-value") {
        const isGarbled = isBroken && (violation.value === null || findings.isReported(...violation.path));
        if (isGarbled) findings.distrust(violation.path);
        else findings.report(badValue(subject, violation));
      }
    }
  },
};
