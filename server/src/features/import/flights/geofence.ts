import { InputError } from "../../../base/errors";
import { quote } from "../../../base/wording";
import type { Coordinates } from "../../../domains/uav/origin";
import type { Files } from "../../../io/files";
import { member } from "../../../json/value";
import { readDocument } from "../../../project/read-input";
import type { Notices } from "../notices";

/** An area on Earth to stay inside, or out of. */
export type FenceShape = { inclusion: boolean } & (
  { corners: Coordinates[] } | { center: Coordinates; radius: number }
);

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** GeoJSON puts longitude first, and QGroundControl latitude. */
type AxisOrder = "lat, lon" | "lon, lat";

function placeOf(pair: unknown, order: AxisOrder): Coordinates {
  const [first, second] = listOf(pair);
  const [lat, lon] = order === "lat, lon" ? [first, second] : [second, first];
  if (typeof lat === "number" && typeof lon === "number" && Math.abs(lat) <= 90 && Math.abs(lon) <= 180)
    return { lat, lon };
  throw new InputError(`has the point ${quote(pair)}, which is not [${order}] in degrees`);
}

function polygon(ring: unknown, order: AxisOrder, inclusion: boolean): FenceShape {
  const corners = listOf(ring).map((pair) => placeOf(pair, order));
  if (corners[0]?.lat === corners.at(-1)?.lat && corners[0]?.lon === corners.at(-1)?.lon) corners.pop();
  if (corners.length < 3) throw new InputError("has a polygon with fewer than three corners");
  return { corners, inclusion };
}

function circle(center: Coordinates, radius: unknown, inclusion: boolean): FenceShape {
  if (typeof radius === "number" && radius > 0) return { center, radius, inclusion };
  throw new InputError(`has a circle with the radius ${quote(radius)}, which is no number of metres`);
}

const includes = (shape: unknown) => member(shape, "inclusion") !== false;

function shapesOfPlan(fence: unknown): FenceShape[] {
  // The first version of the format had one polygon, directly in the fence.
  const polygons = listOf(member(fence, "polygon")).length > 0 ? [fence] : listOf(member(fence, "polygons"));
  return [
    ...polygons.map((each) => polygon(member(each, "polygon"), "lat, lon", includes(each))),
    ...listOf(member(fence, "circles")).map((each) => {
      const shape = member(each, "circle");
      return circle(placeOf(member(shape, "center"), "lat, lon"), member(shape, "radius"), includes(each));
    }),
  ];
}

function shapesOfGeoJson(value: unknown, notices: Notices, properties?: unknown): FenceShape[] {
  const [type, coordinates, inclusion] = [member(value, "type"), member(value, "coordinates"), includes(properties)];
  // A hole in an area to fly in is a no-fly zone. A no-fly zone is taken whole.
  const withHoles = (rings: unknown) =>
    listOf(rings).flatMap((ring, index) => {
      if (index === 0 || inclusion) return polygon(ring, "lon, lat", inclusion && index === 0);
      notices.say("A no-fly zone of the geofence has a hole, which counts as no-fly too.");
      return [];
    });
  if (type === "FeatureCollection" || type === "GeometryCollection")
    return listOf(member(value, "features") ?? member(value, "geometries")).flatMap((each) =>
      shapesOfGeoJson(each, notices, properties),
    );
  if (type === "Feature") return shapesOfGeoJson(member(value, "geometry"), notices, member(value, "properties"));
  if (type === "Polygon") return withHoles(coordinates);
  if (type === "MultiPolygon") return listOf(coordinates).flatMap(withHoles);
  const radius = member(properties, "radius") ?? member(properties, "radius_m");
  if (type === "Point" && radius !== undefined) return [circle(placeOf(coordinates, "lon, lat"), radius, inclusion)];
  if (value !== null && !/^(Multi)?(Point|LineString)$/.test(String(type)))
    throw new InputError(`has the type ${quote(type)}, which GeoJSON does not know`);
  notices.tally("shape", "of the geofence left out, for enclosing no area", quote(type ?? null));
  return [];
}

/** The areas in a GeoJSON file or a QGroundControl plan. */
export function readGeofence(files: Files, path: string, notices: Notices): FenceShape[] {
  const { value, errors } = readDocument(files, path);
  try {
    const isPlan = member(value, "fileType") === "Plan";
    if (errors.length > 0) throw new InputError("is not valid JSON. A geofence is GeoJSON or a QGroundControl plan");
    if (!isPlan && member(value, "type") === undefined)
      throw new InputError("is neither GeoJSON nor a QGroundControl plan");
    const shapes = isPlan ? shapesOfPlan(member(value, "geoFence")) : shapesOfGeoJson(value, notices);
    if (shapes.length === 0) throw new InputError("has no geofence: no polygon, and no circle");
    return shapes;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path} ${error.message}.`) : error;
  }
}
