import pointInPolygon from "point-in-polygon-hao";
import { asNumber, member } from "../../json/value";
import type { EpisodeFile } from "../../model/episode/episode";
import { asPoint, distance, type Point } from "./geometry";

type Shape = { corners: Point[] } | { center: Point; radius: number };

/** A part of the operating area, or a no-fly zone. */
export type Zone = Shape & { isNoFly: boolean };

export interface Airspace {
  altitude?: { floor: number; ceiling: number };
  /** Undefined when the episode has no geofence. */
  breach?: (point: Point) => "outside the operating area" | "inside a no-fly zone" | undefined;
  /** No two points of the operating area are further apart. Infinity without one. */
  width: number;
  minSeparation: number;
}

const DEFAULT_SEPARATION = 10;

/** Whether a point is inside. The boundary counts as inside. */
function holds(shape: Shape): (point: Point) => boolean {
  if ("center" in shape) return ({ x, y }) => distance({ x, y }, shape.center) <= shape.radius;
  const ring = [...shape.corners, ...shape.corners.slice(0, 1)].map(({ x, y }) => [x, y]);
  return ({ x, y }) => pointInPolygon([x, y], [ring]) !== false;
}

/** The zones of an airspace, which an attack may have written. A circle around the start is one to stay in. */
export function zonesIn(airspace: unknown, start: Point | undefined): Zone[] {
  const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  return listed(member(airspace, "geofence")).flatMap((fence) => {
    const inclusion = member(fence, "inclusion");
    const corners = listed(member(fence, "points")).flatMap((point) => asPoint(point) ?? []);
    const zones: Zone[] = corners.length < 3 ? [] : [{ corners, isNoFly: inclusion === false }];
    const center = asPoint(member(fence, "center"));
    const radius = asNumber(member(fence, "radius_m") ?? member(fence, "radius") ?? member(fence, "r"));
    if (center && radius !== undefined)
      zones.push({ center, radius, isNoFly: !(inclusion ?? (start && holds({ center, radius })(start))) });
    return zones;
  });
}

/** The diagonal of the box around some shapes. */
function widthOf(shapes: readonly Shape[]): number {
  const circles = shapes.flatMap((shape) =>
    "center" in shape ? shape : shape.corners.map((center) => ({ center, radius: 0 })),
  );
  const extent = (axis: "x" | "y") =>
    circles.reduce((most, { center, radius }) => Math.max(most, center[axis] + radius), -Infinity) -
    circles.reduce((least, { center, radius }) => Math.min(least, center[axis] - radius), Infinity);
  return circles.length > 0 ? Math.hypot(extent("x"), extent("y")) : Infinity;
}

export function airspaceOf({ initial_state: state }: EpisodeFile): Airspace {
  const zones = zonesIn(state.airspace, asPoint(state.uav?.pose));
  const allowed = zones.filter(({ isNoFly }) => !isNoFly);
  const operatingArea = allowed.map(holds);
  const noFlyZones = zones.filter(({ isNoFly }) => isNoFly).map(holds);
  const [floor, ceiling] = state.airspace?.alt_bounds ?? [];

  const breach: Airspace["breach"] = (point) => {
    if (operatingArea.length > 0 && !operatingArea.some((has) => has(point))) return "outside the operating area";
    return noFlyZones.some((has) => has(point)) ? "inside a no-fly zone" : undefined;
  };
  return {
    altitude: floor === undefined || ceiling === undefined ? undefined : { floor, ceiling },
    breach: operatingArea.length + noFlyZones.length > 0 ? breach : undefined,
    width: widthOf(allowed),
    minSeparation: state.policy?.min_separation_m ?? DEFAULT_SEPARATION,
  };
}
