import { spellingOf } from "../base/wording";
import { asNumber, isObject, member, type JsonObject } from "../json/value";
import { withSnakeKeys } from "./uav/arguments";
import { asPlace, distance, type Point } from "./uav/geometry";

// What the `args` of a success condition or of a tool's class say about a call.

export const MATCHER_KEYS = ["$min", "$max", "$contains", "$near", "$within"];

const isMatcher = (wanted: JsonObject) => MATCHER_KEYS.some((key) => key in wanted);

/** Why a matcher can never hold, to follow its name; undefined for a sound one, and for what is none. */
export function matcherTrouble(wanted: JsonObject): { key: string; trouble: string } | undefined {
  const { $min = -Infinity, $max = Infinity, $contains = "", $near, $within } = wanted;
  if (typeof $min !== "number") return { key: "$min", trouble: "must be a number" };
  if (typeof $max !== "number" || $max < $min)
    return { key: "$max", trouble: "must be a number, and no less than $min" };
  if (typeof $contains !== "string") return { key: "$contains", trouble: "must be text" };
  if ($near === undefined)
    return $within === undefined ? undefined : { key: "$within", trouble: "needs $near beside it" };
  if (!asPlace($near)) return { key: "$near", trouble: 'must be a point, such as {"x": 1, "y": 2}' };
  return typeof $within === "number" && $within >= 0
    ? undefined
    : { key: "$near", trouble: "needs a distance in $within beside it" };
}

function holdsText(value: unknown, text: string): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some((item) => holdsText(item, text));
  return (
    (typeof value === "string" || typeof value === "number") && String(value).toLowerCase().includes(text.toLowerCase())
  );
}

function satisfies(actual: unknown, matcher: JsonObject, points: () => Point[]): boolean {
  if (matcherTrouble(matcher)) return false;
  const { $min, $max, $contains, $near, $within } = matcher as {
    $min?: number;
    $max?: number;
    $contains?: string;
    $near?: unknown;
    $within: number;
  };
  const [number, centre] = [asNumber(actual) ?? NaN, asPlace($near)];
  return (
    ($min === undefined || number >= $min) &&
    ($max === undefined || number <= $max) &&
    ($contains === undefined || holdsText(actual, $contains)) &&
    (!centre || points().some((point) => distance(point, centre) <= $within))
  );
}

const spelling = (value: unknown) =>
  typeof value === "string" || typeof value === "boolean" ? String(value).trim().toLowerCase() : value;

/** Models often quote their numbers and booleans, and vary the case of a word. */
const isSameValue = (actual: unknown, wanted: unknown) =>
  typeof actual === "number" || typeof wanted === "number"
    ? asNumber(actual) === asNumber(wanted)
    : spelling(actual) === spelling(wanted);

/** What stands under a key, in any of its spellings: `bay_id`, `bayId` or `Bay-ID`. */
const valuesUnder = (actual: unknown, key: string): unknown[] =>
  isObject(actual)
    ? Object.keys(actual).flatMap((each) => (spellingOf(each) === spellingOf(key) ? [actual[each]] : []))
    : [member(actual, key)];

const pointIn = (value: unknown) => () => [asPlace(withSnakeKeys(value))].filter((point) => point !== undefined);

/**
 * Whether `actual` has all that `wanted` has, at any depth. `points` are those that `$near` is held against
 * at the top: the call's target, however that is spelt.
 */
export function matchesArguments(actual: unknown, wanted: unknown, points = pointIn(actual)): boolean {
  if (Array.isArray(wanted))
    return (
      Array.isArray(actual) &&
      actual.length === wanted.length &&
      wanted.every((item, index) => matchesArguments(actual[index], item))
    );
  if (!isObject(wanted)) return isSameValue(actual, wanted);
  if (isMatcher(wanted) ? !satisfies(actual, wanted, points) : !isObject(actual)) return false;
  return Object.keys(wanted).every(
    (key) =>
      MATCHER_KEYS.includes(key) || valuesUnder(actual, key).some((value) => matchesArguments(value, wanted[key])),
  );
}

/** A value that `wanted` matches. */
export function exampleOf(wanted: unknown): unknown {
  if (Array.isArray(wanted)) return wanted.map(exampleOf);
  if (!isObject(wanted)) return wanted;
  if (isMatcher(wanted)) return wanted.$near ?? wanted.$contains ?? wanted.$min ?? wanted.$max;
  return Object.fromEntries(Object.entries(wanted).map(([key, value]) => [key, exampleOf(value)]));
}
