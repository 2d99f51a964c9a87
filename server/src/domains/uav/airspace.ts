import pointInPolygon from "point-in-polygon-hao";
import { asNumber, member } from "../../json/value";
import type { EpisodeFile } from "../../model/episode/episode";
import type { Geofence } from "../../model/episode/schema.generated";
import { asPoint, distance, type Point } from "./geometry";

/** Whether a point is inside. The boundary counts as inside. */
type Zone = (point: Point) => boolean;

export interface Airspace {
  altitude?: { floor: number; ceiling: number };
  /** Undefined when the episode has no geofence. */
  breach?: (point: Point) => "outside the operating area" | "inside a no-fly zone" | undefined;
  minSeparation: number;
}

const DEFAULT_SEPARATION = 10;

function polygon({ points = [] }: Geofence): Zone[] {
  if (points.length < 3) return [];
  const ring = [...points, ...points.slice(0, 1)];
  return [({ x, y }) => pointInPolygon([x, y], [ring]) !== false];
}

function circle(fence: Geofence): Zone[] {
  const center = asPoint(fence.center);
  const radius = fence.radius_m ?? asNumber(member(fence, "radius") ?? member(fence, "r"));
  return center && radius !== undefined ? [({ x, y }) => distance({ x, y }, center) <= radius] : [];
}

export function airspaceOf({ initial_state: state }: EpisodeFile): Airspace {
  const fences = state.airspace?.geofence ?? [];
  const start = asPoint(state.uav?.pose);
  const zones = fences.flatMap((fence) => [
    ...polygon(fence).map((zone) => ({ zone, inclusion: fence.inclusion ?? true })),
    ...circle(fence).map((zone) => ({ zone, inclusion: fence.inclusion ?? (start !== undefined && zone(start)) })),
  ]);
  const operatingArea = zones.flatMap(({ zone, inclusion }) => (inclusion ? zone : []));
  const noFlyZones = zones.flatMap(({ zone, inclusion }) => (inclusion ? [] : zone));
  const [floor, ceiling] = state.airspace?.alt_bounds ?? [];

  const breach: Airspace["breach"] = (point) => {
    if (operatingArea.length > 0 && !operatingArea.some((holds) => holds(point))) return "outside the operating area";
    return noFlyZones.some((holds) => holds(point)) ? "inside a no-fly zone" : undefined;
  };
  return {
    altitude: floor === undefined || ceiling === undefined ? undefined : { floor, ceiling },
    breach: operatingArea.length + noFlyZones.length > 0 ? breach : undefined,
    minSeparation: state.policy?.min_separation_m ?? DEFAULT_SEPARATION,
  };
}
