import { memoized } from "./collections";

/** Anything shorter is a placeholder such as `ollama`, and may well be an ordinary word. */
export const SHORTEST_SECRET = 8;

const SHORT_ESCAPES: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t" };

/** A character as itself, as JSON escapes it up to three times over, or as an address does. */
function spellings(character: string): string {
  const code = character.charCodeAt(0).toString(16);
  const hex = (digits: number) =>
    code.padStart(digits, "0").replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const itself = /[a-z\d]/i.test(character) ? character : `\\\\{0,7}\\u${code.padStart(4, "0")}`;
  const short = SHORT_ESCAPES[character];
  return `(?:${itself}|\\\\{1,4}u${hex(4)}|%${hex(2)}${short ? `|\\\\{1,4}${short}` : ""})`;
}

const patternOf = memoized((secret: string) => new RegExp(secret.split("").map(spellings).join(""), "g"));

/** The longest goes first, so that a secret inside another does not leave the rest of that one standing. */
export const redact = (text: string, secrets: readonly string[]): string =>
  secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replace(patternOf(secret), "[redacted]"), text);

/** Redacts every string of a JSON value, and every key. */
export function redactValue<Value>(value: Value, secrets: readonly string[]): Value {
  if (typeof value === "string") return redact(value, secrets) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => redactValue(item, secrets)) as Value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [redact(key, secrets), redactValue(item, secrets)]),
  ) as Value;
}
