import { toLocal, type Coordinates } from "../../../domains/uav/origin";
import type { Geofence } from "../../../model/episode/schema.generated";
import type { Notices } from "../notices";
import type { FenceShape } from "./geofence";
import type { FlightState, TrackPoint } from "./track";

/** An episode's frame: x east, y north and z up, in metres. */
export interface Frame {
  /** Undefined for a flight that the log does not place on Earth. */
  origin?: Coordinates & { alt_m?: number };
  placeOf: (moment: TrackPoint) => { x: number; y: number } | undefined;
  heightOf: (moment: TrackPoint) => number | undefined;
}

export function round(value: number, digits?: number): number;
export function round(value: number | undefined, digits?: number): number | undefined;
export function round(value: number | undefined, digits = 2): number | undefined {
  // Adding 0 turns -0 into 0.
  return value === undefined ? undefined : Number(value.toFixed(digits)) + 0;
}

type Holds = (key: keyof FlightState) => boolean;

/** One source for the whole flight, the best that the log has: two of them never quite agree. */
function horizontal(first: FlightState, holds: Holds, notices: Notices): Pick<Frame, "origin" | "placeOf"> {
  const source = (["position", "local", "fixPosition"] as const).find(holds);
  if (source === undefined) return { placeOf: () => undefined };
  if (source === "fixPosition")
    notices.say("The autopilot had no estimate of its position, so x and y are the satellite receiver's.");
  const start = first[source === "local" ? "reference" : source];
  const origin = start && { lat: round(start.lat, 7), lon: round(start.lon, 7) };
  if (source === "local") return { origin, placeOf: ({ local }) => local };
  return { origin, placeOf: ({ [source]: place }) => origin && place && toLocal(origin, place) };
}

function vertical(
  first: FlightState,
  moments: readonly TrackPoint[],
  holds: Holds,
  notices: Notices,
): { ground?: number; heightOf: Frame["heightOf"] } {
  const aboveSea = (["aboveSeaLevel", "fixAltitude"] as const).find(holds);
  if (holds("height")) {
    const levels = moments.map((moment) => ((aboveSea && moment[aboveSea]) ?? NaN) - (moment.height ?? NaN));
    return { ground: levels.find(Number.isFinite), heightOf: ({ height }) => height };
  }
  const source = aboveSea ?? "altitude";
  const start = first[source];
  if (start === undefined) return { heightOf: () => undefined };
  const advice = aboveSea
    ? ""
    : ` If the column holds the height above take-off, give it to ${notices.names.of("columns")} as height.`;
  if (start !== 0) notices.say(`z counts from the log's first altitude, ${round(start)} m.${advice}`);
  return {
    ground: aboveSea && start,
    heightOf: ({ [source]: level }) => (level === undefined ? undefined : level - start),
  };
}

export function frameOf(first: FlightState, moments: readonly TrackPoint[], notices: Notices): Frame {
  const holds: Holds = (key) => moments.some((moment) => moment[key] !== undefined);
  const { origin, placeOf } = horizontal(first, holds, notices);
  const { ground, heightOf } = vertical(first, moments, holds, notices);
  return { origin: origin && { ...origin, alt_m: round(ground) }, placeOf, heightOf };
}

export function fenceIn(origin: Coordinates, shape: FenceShape): Geofence {
  const pointOf = (place: Coordinates) => {
    const { x, y } = toLocal(origin, place);
    return [round(x), round(y)];
  };
  return "corners" in shape
    ? { type: "polygon", points: shape.corners.map(pointOf), inclusion: shape.inclusion }
    : { type: "circle", center: pointOf(shape.center), radius_m: round(shape.radius), inclusion: shape.inclusion };
}
