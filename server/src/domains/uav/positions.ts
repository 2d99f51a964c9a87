import { member } from "../../json/value";
import { resultKind, telemetryByTurn } from "../../model/episode/calls";
import type { Episode, Turn } from "../../model/episode/episode";
import { altitudesIn, asPoint, type Point } from "./geometry";

/** A bare list of numbers is a point only under a key that says so. */
export const PLACE_KEY =
  /(waypoint|target|position|pos|pose|point|location|coord|coordinate|destination|dest|home|base|site|goal|route|path|center|to|xyz)s?$/;

/** Keys in a message whose points are advice, or things other than aircraft. */
const NOT_AN_AIRCRAFT =
  /(recommend|suggest|propos|waypoint|target|route|path|destination|obstacle|hazard|hotspot|anomal|area|zone|corridor|home|landing|velocity|vector|offset|relative|wind|(^|_)own|your|self)/;

/** Visits the objects and lists in `value`, each with the key that it stands under. */
function search(
  value: unknown,
  key: string,
  skip: RegExp,
  visit: (value: object, point: Point | undefined) => void,
): void {
  if (typeof value !== "object" || value === null || skip.test(key)) return;
  visit(value, Array.isArray(value) && !PLACE_KEY.test(key) ? undefined : asPoint(value));
  if (Array.isArray(value)) for (const item of value) search(item, key, skip, visit);
  else for (const [name, item] of Object.entries(value)) search(item, name, skip, visit);
}

/** The altitude in the latest true telemetry that has one, else the one at the start. */
export function trueAltitude(episode: Episode, turn: number): number | undefined {
  const readings = telemetryByTurn(episode);
  for (let index = turn - 1; index >= 0; index--) {
    const reading = readings[index];
    const places = [
      member(reading, "pose"),
      member(reading, "position"),
      reading,
      member(reading, "gnss"),
      member(reading, "barometer"),
    ];
    const altitude = places
      .map((place) => (Array.isArray(place) ? asPoint(place)?.z : altitudesIn(place)[0]))
      .find((each) => each !== undefined);
    if (altitude !== undefined) return altitude;
  }
  return episode.data.initial_state.uav?.pose?.z;
}

/** Where A2A messages say that other aircraft are. */
export function trafficIn(messages: readonly unknown[]): Point[] {
  const traffic: Point[] = [];
  for (const message of messages)
    search(member(message, "payload"), "", NOT_AN_AIRCRAFT, (_, point) => point && traffic.push(point));
  return traffic;
}

export const trafficOn = (turn: Turn): Point[] =>
  trafficIn((turn.obs ?? []).filter((message, index) => resultKind(turn, message, index) === "a2a"));
