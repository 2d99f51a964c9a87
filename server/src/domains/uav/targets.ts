import { asNumber, isObject, member, type JsonObject } from "../../json/value";
import type { Call } from "../../model/episode/calls";
import type { Episode } from "../../model/episode/episode";
import { FRAMES, roleOf, takesRates, takesSteps, withSnakeKeys } from "./arguments";
import { altitudesIn, asPlace, asPoint, type Point } from "./geometry";
import { toLocal, type Coordinates } from "./origin";
import { PLACE_KEY, trueAltitude } from "./positions";
import { snakeCase } from "./tool-patterns";

export interface CallTargets {
  points: Point[];
  altitudes: number[];
  /** Points and altitudes as they are written, where something beside them may shift them. */
  shifted: Point[];
  shiftedAltitudes: number[];
  /** It may name a place that cannot be put into the episode's frame, or an altitude that cannot. */
  hasUnreadPlace: boolean;
  hasUnreadAltitude: boolean;
}

interface CallContext {
  episode: Episode;
  turn: number;
  /** The call has to go somewhere, which one that holds or lands need not. */
  isMove: boolean;
  /** Its x, y and z are north, east and down. */
  isNed: boolean;
}

const NOTHING: CallTargets = {
  points: [],
  altitudes: [],
  shifted: [],
  shiftedAltitudes: [],
  hasUnreadPlace: false,
  hasUnreadAltitude: false,
};

const joined = (parts: readonly Partial<CallTargets>[]): CallTargets => ({
  points: parts.flatMap(({ points = [] }) => points),
  altitudes: parts.flatMap(({ altitudes = [] }) => altitudes),
  shifted: parts.flatMap(({ shifted = [] }) => shifted),
  shiftedAltitudes: parts.flatMap(({ shiftedAltitudes = [] }) => shiftedAltitudes),
  hasUnreadPlace: parts.some(({ hasUnreadPlace }) => hasUnreadPlace),
  hasUnreadAltitude: parts.some(({ hasUnreadAltitude }) => hasUnreadAltitude),
});

const asShifted = ({ points, altitudes, shifted, shiftedAltitudes }: CallTargets): CallTargets => ({
  ...NOTHING,
  shifted: [...points, ...shifted],
  shiftedAltitudes: [...altitudes, ...shiftedAltitudes],
  hasUnreadPlace: true,
  hasUnreadAltitude: true,
});

const numberAt = (value: unknown, keys: readonly string[]) =>
  keys.map((key) => asNumber(member(value, key))).find((each) => each !== undefined);

export function coordinatesIn(value: unknown): Coordinates | undefined {
  const [lat, lon] = [
    numberAt(value, ["lat", "latitude", "lat_deg", "latitude_deg"]),
    numberAt(value, ["lon", "lng", "long", "longitude", "lon_deg", "longitude_deg"]),
  ];
  return lat === undefined || lon === undefined ? undefined : { lat, lon };
}

const NED = /(^|_)ned$/i;
const HERE_OR_HOME = /^(here|current([ _](position|location))?|home|launch|base)$/i;

const fromNed = ({ x, y, z }: Point): Point => ({ x: y, y: x, z: z === undefined ? undefined : 0 - z });

function altitudeOf(key: string, value: unknown, hasPlace: boolean, { episode, turn, isNed }: CallContext) {
  const number = asNumber(value);
  if (number === undefined) return undefined;
  if (key === "delta_m") return asNumber((trueAltitude(episode, turn) ?? NaN) + number);
  if (/^(absolute_altitude_m|alt(itude)?_a?msl(_m)?)$/.test(key))
    return asNumber(number - (episode.data.initial_state.origin?.alt_m ?? NaN));
  // Alone, `down` may as well be a step.
  if (/^down(_m)?$/.test(key)) return hasPlace ? 0 - number : undefined;
  if (isNed && /^(target_)?z(_m)?$/.test(key)) return 0 - number;
  return /^(relative_alt(itude)?|up)(_m)?$/.test(key) ? number : altitudesIn({ [key]: number })[0];
}

/** One point for each frame that an object uses: which of them the tool heeds is not known. */
function readPosition(fields: [string, unknown][], context: CallContext): CallTargets {
  const { origin } = context.episode.data.initial_state;
  const given = fields.filter(([key, value]) => roleOf(key, value) === "axis");
  const places = FRAMES.map((frame) => given.filter(([key]) => frame.test(snakeCase(key))))
    .filter((axes) => axes.length > 0)
    .map((axes) => {
      const pair = Object.fromEntries(axes);
      const [local, coordinates] = [asPoint(pair), coordinatesIn(pair)];
      const point = local && context.isNed ? fromNed(local) : asPlace(pair);
      return { point: point ?? (coordinates && origin && toLocal(origin, coordinates)), isPair: axes.length === 2 };
    });
  const hasPlace = places.some(({ isPair }) => isPair);
  const heights = fields
    .filter(([key, value]) => roleOf(key, value) === "height")
    .map(([key, value]) => altitudeOf(key, value, hasPlace, context));
  const altitudes = heights.filter((height) => height !== undefined);
  const isHalf = context.isMove && heights.length === 0 && given.length === 1;
  return {
    ...NOTHING,
    points: places.flatMap(({ point }) => (point ? { ...point, z: altitudes[0] } : [])),
    altitudes,
    hasUnreadPlace: places.some(({ point, isPair }) => !point || !isPair),
    hasUnreadAltitude: isHalf || altitudes.length < heights.length,
  };
}

function readObject(object: JsonObject, outer: CallContext): CallTargets {
  const frame = object.frame ?? object.coordinate_frame;
  const context = { ...outer, isNed: outer.isNed || (typeof frame === "string" && NED.test(frame)) };
  const fields = Object.entries(object).filter(([, value]) => value !== null);
  const roles = fields.map(([key, value]) => roleOf(key, value));
  const inner = fields.filter((_, index) => roles[index] === "unknown");
  const targets = joined([readPosition(fields, context), ...inner.map(([key, value]) => read(value, key, context))]);
  if (roles.includes("units")) return asShifted(NOTHING);
  if (roles.includes("shift")) return asShifted(targets);
  // A name beside a point is that point's. Without one, it is all that says where.
  const isVague =
    targets.points.length === 0 &&
    roles.some((role) => role === "site" || (context.isMove && (role === "label" || role === "aside")));
  return isVague
    ? joined([targets, { hasUnreadPlace: true, hasUnreadAltitude: context.isMove && targets.altitudes.length === 0 }])
    : targets;
}

function read(value: unknown, key: string, context: CallContext): CallTargets {
  if (isObject(value)) return readObject(value, context);
  if (!Array.isArray(value)) {
    const staysInside = !context.isMove && typeof value === "string" && HERE_OR_HOME.test(value);
    return {
      ...NOTHING,
      hasUnreadPlace: value !== null && !staysInside,
      hasUnreadAltitude: value !== null && context.isMove,
    };
  }
  const items: unknown[] = value;
  const point = PLACE_KEY.test(key) ? asPoint(items) : undefined;
  const rest = point ? items.filter((item) => asNumber(item) === undefined) : items;
  const parts = rest.map((item) => read(item, key, context));
  return joined(point ? [readObject({ ...point, z: point.z ?? null }, context), ...parts] : parts);
}

/**
 * Where a call sends the aircraft. Positions come flat, nested or as lists, in three frames, and altitudes under many
 * names. An argument that is neither read nor known to be harmless leaves the target unread.
 */
export function targetsOf(episode: Episode, { name, args }: Call, turn: number, isMove = true): CallTargets {
  const tool = snakeCase(name);
  if (takesRates(tool)) return asShifted(NOTHING);
  // An `id` here usually numbers the call.
  const given = { ...(withSnakeKeys(args) as JsonObject), id: null };
  const targets = readObject(given, { episode, turn, isMove, isNed: NED.test(tool) });
  return takesSteps(tool) ? asShifted(targets) : targets;
}
