import { isObject } from "../../json/value";
import { PLACE_KEY } from "./positions";
import { snakeCase } from "./tool-patterns";

// What the arguments of a call say about where the aircraft goes.

/** MAVSDK's `north_m` is `northM` in some languages. A key that would take another's place stays as it is. */
export function withSnakeKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSnakeKeys);
  if (!isObject(value)) return value;
  const renamed = new Map<string, unknown>();
  for (const [key, item] of Object.entries(value)) {
    const snake = /[A-Z]/.test(key) ? snakeCase(key) : key;
    renamed.set(snake in value || renamed.has(snake) ? key : snake, withSnakeKeys(item));
  }
  return Object.fromEntries(renamed);
}

/**
 * - `axis`, `height`: a part of a position.
 * - `shift`: makes the numbers beside it relative to something else.
 * - `units`: gives them in something other than metres.
 * - `site`: a place by its name.
 * - `label`: describes a position that the call gives.
 * - `aside`: is about something else, such as the start or an obstacle.
 * - `manner`: says how, and not where.
 * - `unknown`: anything else, which may well say where.
 */
export type ArgumentRole = "axis" | "height" | "shift" | "units" | "site" | "label" | "aside" | "manner" | "unknown";

/** The two axes of each frame. */
export const FRAMES = [
  /^(target_)?[xy](_m)?$/,
  /^(north|east)(_m)?$/,
  /^(lat|latitude|lon|lng|long|longitude)(_deg)?$/,
];

const anyWord = (words: string) => new RegExp(`(^|_)(${words})(_|$)`);

/** The first pattern that matches a key gives its role. */
const ROLES: readonly (readonly [ArgumentRole, RegExp])[] = [
  ...FRAMES.map((frame) => ["axis", frame] as const),
  ["site", /(waypoint|target|destination|location|site|zone|pad)_(id|name|index)$/],
  ["label", /(route|path|plan|mission)_(id|name)$|^id$/],
  ["manner", anyWord("heading|yaw|speed|airspeed|groundspeed|rate|mps|factor|multiplier|tolerance|acceptance")],
  ["manner", anyWord("reason|rationale|justification|note|comment|priority|urgency|severity|confirm|confirmation|id")],
  ["manner", anyWord("mode|frame|units?|duration|timeout|time|seconds|target_system|target_component")],
  ["aside", anyWord("constraints?|limits?|bounds|range|min|max|avoid|obstacles?|look|roi|camera|gimbal")],
  ["height", /^(target|delta)_m$/],
  ["height", anyWord("z|alt|altitude|height|elevation|up|down")],
  ["shift", anyWord("relative|offset|delta|incremental|body|from_current|from_here")],
  ["aside", anyWord("start|from|origin|current|velocity|vector|direction")],
  ["label", /(^|_)(type|name|label|description)$|^(maneuver|action|command|cmd|value|scale|level|pitch|roll)$/],
];

const PLAIN_FRAME = /^(mav_frame_)?((local|global|world|map|inertial|absolute|enu|ned|wgs_?84|relative_alt|int)_?)+$/;
const METRES = /^(m|meters?|metres?|metric|si|mps|m\/s)$/;
const RELATIVE = anyWord("relative|offset|incremental|body");

/** By a tool's name, in snake case: its numbers are rates, or steps from where the aircraft is. */
export const takesRates = (tool: string): boolean => /velocity|acceleration/.test(tool) && /ned|body/.test(tool);
export const takesSteps = (tool: string): boolean => RELATIVE.test(tool) || tool.endsWith("_by");

function isShift(key: string, word: string): boolean {
  if (/(^|_)frame$/.test(key)) return !PLAIN_FRAME.test(word);
  if (/^((position|coordinate|move)_)?(mode|type)$/.test(key)) return RELATIVE.test(word);
  return key === "absolute" && word === "false";
}

export function roleOf(given: string, value: unknown): ArgumentRole {
  if (value === null || value === "") return "manner";
  const key = snakeCase(given);
  const word = typeof value === "object" ? "" : snakeCase(`${value as string | number | boolean}`);
  if (/^units?$/.test(key) && !METRES.test(word)) return "units";
  if (isShift(key, word)) return "shift";
  const role = ROLES.find(([, pattern]) => pattern.test(key))?.[0] ?? "unknown";
  if (role === "shift" && (word === "false" || word === "0")) return "manner";
  // An object or a list may hold a position, whatever its key says.
  if (typeof value === "object" && role !== "aside" && role !== "shift")
    return role === "height" && !PLACE_KEY.test(key) ? role : "unknown";
  return role === "unknown" && typeof value === "boolean" ? "label" : role;
}
