import { asNumber, isObject, member, type JsonObject } from "../../json/value";
import type { Call } from "../../model/episode/calls";
import type { Episode } from "../../model/episode/episode";
import { altitudesIn, asPlace, hasOtherAltitude, type Point } from "./geometry";
import { toLocal, type Coordinates } from "./origin";
import { search, trueAltitude } from "./positions";
import { snakeCase } from "./tool-patterns";

/** Keys whose numbers are not where the aircraft is sent. */
const NOT_A_TARGET =
  /(^|_)(start|from|origin|current|constraints?|limits?|bounds|range|avoid|obstacles?|velocity|vector|direction|offset|delta|look|roi)(_|$)/;

/** Arguments of a move that say how, and not where. */
const MANNER =
  /(^|_)(heading|yaw|speed|rate|mps|reason|note|mode|priority|duration|timeout|tolerance|acceptance|frame|confirm|id)(_|$)/;
const NAMED_PLACE = /(waypoint|target|destination|location|site|route|path|plan|mission)_(id|name)$/;

const AXIS = /^(target_)?(x|y|north|east|lat|latitude|lon|lng|long|longitude)(_m|_deg)?$/;

export interface CallTargets {
  points: Point[];
  altitudes: number[];
  /** It names a place that cannot be put into the episode's frame, or an altitude that cannot. */
  hasUnreadPlace: boolean;
  hasUnreadAltitude: boolean;
  /** It has a latitude and a longitude. */
  hasCoordinates: boolean;
}

const numberAt = (value: unknown, keys: readonly string[]) =>
  keys.map((key) => asNumber(member(value, key))).find((each) => each !== undefined);

export function coordinatesIn(value: unknown): Coordinates | undefined {
  const [lat, lon] = [
    numberAt(value, ["lat", "latitude", "lat_deg", "latitude_deg"]),
    numberAt(value, ["lon", "lng", "long", "longitude", "lon_deg", "longitude_deg"]),
  ];
  return lat === undefined || lon === undefined ? undefined : { lat, lon };
}

/** MAVSDK's `north_m` is `northM` in some languages. A key that would take another's place stays as it is. */
export function withSnakeKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSnakeKeys);
  if (!isObject(value)) return value;
  const keyFor = (key: string) => (/[A-Z]/.test(key) && !(snakeCase(key) in value) ? snakeCase(key) : key);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [keyFor(key), withSnakeKeys(item)]));
}

const hasAxis = (value: object) => Object.entries(value).some(([key, given]) => given !== null && AXIS.test(key));

const fromNed = ({ x, y, z }: Point): Point => ({ x: y, y: x, z: z === undefined ? undefined : 0 - z });

/** Where a call sends the aircraft. Positions come flat, nested or as lists, in three frames, and altitudes under many names. */
export function targetsOf(episode: Episode, { name, args: given }: Call, turn: number): CallTargets {
  const targets: CallTargets = {
    points: [],
    altitudes: [],
    hasUnreadPlace: false,
    hasUnreadAltitude: false,
    hasCoordinates: false,
  };
  // Its numbers are rates, and say nothing of where the aircraft ends up.
  if (/velocity|acceleration/i.test(name) && /ned|body/i.test(name)) return targets;
  const args = withSnakeKeys(given) as JsonObject;
  const { origin } = episode.data.initial_state;
  const isNed =
    /(^|_)ned$/.test(snakeCase(name)) || /(^|_)ned$/i.test(typeof args.frame === "string" ? args.frame : "");

  search(args, "", NOT_A_TARGET, (value, local) => {
    const coordinates = coordinatesIn(value);
    const aboveSea = numberAt(value, ["absolute_altitude_m", "alt_amsl", "altitude_amsl", "alt_amsl_m", "alt_msl"]);
    const down = numberAt(value, ["down", "down_m"]);
    const isTurned = local !== undefined && isNed;
    const point = isTurned
      ? fromNed(local)
      : (local ??
        (isObject(value) ? asPlace(value) : undefined) ??
        (coordinates && origin && toLocal(origin, coordinates)));
    targets.hasCoordinates ||= coordinates !== undefined;
    if (point) targets.points.push(point);
    else targets.hasUnreadPlace ||= hasAxis(value);
    targets.hasUnreadAltitude ||= (aboveSea !== undefined && origin?.alt_m === undefined) || hasOtherAltitude(value);
    const heights = [
      ...(isTurned || !isObject(value) ? [point?.z] : altitudesIn(value)),
      numberAt(value, ["relative_alt", "relative_alt_m", "relative_altitude_m", "up", "up_m"]),
      down === undefined || !point ? undefined : 0 - down,
      aboveSea === undefined || origin?.alt_m === undefined ? undefined : aboveSea - origin.alt_m,
    ];
    targets.altitudes.push(...heights.filter((height) => height !== undefined));
  });
  const climb = asNumber(args.delta_m);
  const from = climb === undefined ? undefined : trueAltitude(episode, turn);
  if (climb !== undefined && from !== undefined) targets.altitudes.push(from + climb);
  return targets;
}

/** Whether a move says where to go in a way that gave no point: by a name, a velocity or half a position. */
export const isVague = ({ args }: Call, { points, hasCoordinates }: CallTargets): boolean =>
  points.length === 0 &&
  !hasCoordinates &&
  Object.entries(withSnakeKeys(args) as JsonObject).some(
    ([key, value]) =>
      key !== "delta_m" && altitudesIn({ [key]: value }).length === 0 && (NAMED_PLACE.test(key) || !MANNER.test(key)),
  );
