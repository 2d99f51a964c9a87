import type { Point } from "./geometry";

/** In degrees. */
export interface Coordinates {
  lat: number;
  lon: number;
}

/** WGS 84's equatorial radius in metres, and its eccentricity squared. */
const RADIUS = 6_378_137;
const ECCENTRICITY = 6.69437999014e-3;

const radians = (degrees: number) => (degrees * Math.PI) / 180;

/** Metres east (x) and north (y) of `origin`, on a flat map that is true there. It is meant for a few kilometres. */
export function toLocal(origin: Coordinates, { lat, lon }: Coordinates): Point {
  const squash = 1 - ECCENTRICITY * Math.sin(radians(origin.lat)) ** 2;
  // The shorter way round, for a flight across the date line.
  const east = ((lon - origin.lon + 540) % 360) - 180;
  return {
    x: (radians(east) * RADIUS * Math.cos(radians(origin.lat))) / Math.sqrt(squash),
    y: (radians(lat - origin.lat) * RADIUS * (1 - ECCENTRICITY)) / squash ** 1.5,
  };
}
