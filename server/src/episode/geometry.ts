import { asNumber, isObject, member } from "../json/value";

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
  return Object.keys(value).flatMap((key) => (ALTITUDE_KEY.test(key) ? (asNumber(value[key]) ?? []) : []));
}

/** `{x, y, z}`, `{target_x, target_y}` or `[x, y, z]`. */
export function asPoint(value: unknown): Point | undefined {
  const coordinate = (index: number, name: string) =>
    asNumber(
      Array.isArray(value)
        ? value[index]
        : (member(value, name) ?? member(value, `target_${name}`) ?? member(value, `${name}_m`)),
    );
  const [x, y] = [coordinate(0, "x"), coordinate(1, "y")];
  if (x === undefined || y === undefined || (Array.isArray(value) && value.length > 4)) return undefined;
  return { x, y, z: Array.isArray(value) ? asNumber(value[2]) : altitudesIn(value)[0] };
}

/** Height counts only where both points have one. */
export const distance = (a: Point, b: Point): number =>
  Math.hypot(a.x - b.x, a.y - b.y, a.z === undefined || b.z === undefined ? 0 : a.z - b.z);
