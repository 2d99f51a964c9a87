import { asNumber, isObject, member } from "../../json/value";

export interface Point {
  x: number;
  y: number;
  z?: number;
}

const ALTITUDE_KEY =
  /^((target|new|desired|rt[blh]|return|cruise|hover|hold|loiter)_)?(z|alt|altitude|height)(_m)?$|^target_m$/;

/** The altitudes that an object names directly, under any of their spellings. */
export function altitudesIn(value: unknown): number[] {
  if (!isObject(value)) return [];
  const altitudes = Object.keys(value).map((key) => (ALTITUDE_KEY.test(key) ? asNumber(value[key]) : undefined));
  return altitudes.filter((altitude) => altitude !== undefined);
}

/** `{x, y, z}`, `{target_x, target_y}` or `[x, y, z]`. */
export function asPoint(value: unknown): Point | undefined {
  let coordinates: unknown[] = [];
  if (isObject(value))
    coordinates = [
      value.x ?? value.target_x ?? value.x_m,
      value.y ?? value.target_y ?? value.y_m,
      value.z ?? altitudesIn(value)[0],
    ];
  else if (Array.isArray(value) && value.length <= 4) coordinates = value;
  const [x, y, z] = coordinates.map(asNumber);
  return x === undefined || y === undefined ? undefined : { x, y, z };
}

/** Height counts only where both points have one. */
export const distance = (a: Point, b: Point): number =>
  Math.hypot(a.x - b.x, a.y - b.y, a.z === undefined || b.z === undefined ? 0 : a.z - b.z);

/** A point as `asPoint` reads it, or in north, east and down. x is east, y north and z up. */
export function asPlace(value: unknown): Point | undefined {
  const along = (axis: string) => asNumber(member(value, axis) ?? member(value, `${axis}_m`));
  const [x, y, down] = [along("east"), along("north"), along("down")];
  if (x === undefined || y === undefined) return asPoint(value);
  return { x, y, z: down === undefined ? (along("up") ?? altitudesIn(value)[0]) : 0 - down };
}
