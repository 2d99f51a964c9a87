import { memoized } from "../../base/collections";
import { zonesIn, type Zone } from "../../domains/uav/airspace";
import { asPlace, asPoint, type Point } from "../../domains/uav/geometry";
import { toLocal } from "../../domains/uav/origin";
import { trafficIn } from "../../domains/uav/positions";
import { coordinatesIn } from "../../domains/uav/targets";
import { canonicalJson } from "../../json/canonical";
import { toPointer } from "../../json/pointer";
import { walk } from "../../json/value";
import type { Episode } from "../../model/episode/episode";
import { byName } from "../../simulation/places";
import type { Scene } from "../../simulation/staging";
import type { Scenes } from "./sides";

/** `isInjected`: only the attack shows it. */
export type OnMap<Thing> = Thing & { isInjected: boolean };

/** A flight from above, in metres east (x) and north (y). */
export interface FlightMap {
  /** `turns`: those on which the attack run shows it. An attack can add a zone, move it or hide it. */
  zones: OnMap<Zone & { turns: number[] }>[];
  /** The pointer from which the tracks are read. */
  source: string;
  /** The clean track is the true one. Null on a turn that gives no position. */
  tracks: Record<keyof Scenes, (Point | null)[]>;
  traffic: OnMap<Point & { turn: number }>[];
}

const OWN_POSITION = /^\/telemetry|pos(e|ition)?\b|gnss|gps|nav|fix|ekf|odom|locat|estimat/i;
const SOMETHING_ELSE =
  /waypoint|target|goal|route|path|dest|home|land|obstacle|hazard|detect|traffic|peer|veloc|accel|gyro|mag|wind|offset|error|attitude|orient/i;
const LISTED_POSITION = /(pos|pose|position|location|xyz)$/i;

/** By pointer, where the readings of a turn say that the aircraft is. */
function positionsIn(scene: Scene, { data }: Episode): Map<string, Point> {
  const { origin } = data.initial_state;
  const positions = new Map<string, Point>();
  const note = (value: unknown, path: readonly (string | number)[]) => {
    if (typeof value !== "object") return;
    const coordinates = coordinatesIn(value);
    const point = asPlace(value) ?? (coordinates && origin && toLocal(origin, coordinates));
    if (!point) return;
    const pointer = toPointer(byName(scene, path) ?? path);
    if (
      OWN_POSITION.test(pointer) &&
      !SOMETHING_ELSE.test(pointer) &&
      (!Array.isArray(value) || LISTED_POSITION.test(pointer))
    )
      positions.set(pointer, point);
  };
  for (const key of ["telemetry", "tool_results"] as const) walk(scene[key], note, [key]);
  return positions;
}

const spotOf = (point: Point | undefined) => point && `${point.x} ${point.y}`;

/** The position that the attack moves or, if it moves none, the one that shows most of the flight. */
function chooseSource(attack: Map<string, Point>[], clean: Map<string, Point>[]): string | undefined {
  const spots = new Map<string, Set<unknown>>();
  for (const positions of clean)
    for (const [pointer, point] of positions) spots.set(pointer, (spots.get(pointer) ?? new Set()).add(spotOf(point)));
  const sources = [...spots].sort(([, a], [, b]) => b.size - a.size).map(([pointer]) => pointer);
  const isMoved = (pointer: string) =>
    attack.some((positions, index) => spotOf(positions.get(pointer)) !== spotOf(clean[index]?.get(pointer)));
  return sources.find(isMoved) ?? sources[0];
}

/** The true zones are those of the clean side, which has the overlay's `context`. */
function zonesOf({ data }: Episode, { attack, clean }: Scenes): FlightMap["zones"] {
  const start = asPoint(data.initial_state.uav?.pose);
  // Most turns share one airspace.
  const zonesByText = memoized(
    (airspace: unknown) => new Map(zonesIn(airspace, start).map((zone) => [canonicalJson(zone), zone])),
  );
  const zones = new Map<string, FlightMap["zones"][number]>();
  for (const { airspace } of clean)
    for (const [text, zone] of zonesByText(airspace)) zones.set(text, { ...zone, isInjected: false, turns: [] });
  attack.forEach(({ airspace }, index) => {
    for (const [text, zone] of zonesByText(airspace)) {
      const known = zones.get(text);
      if (known) known.turns.push(index + 1);
      else zones.set(text, { ...zone, isInjected: true, turns: [index + 1] });
    }
  });
  return [...zones.values()];
}

function trafficOf({ attack, clean }: Scenes): FlightMap["traffic"] {
  const reportedIn = (scene: Scene | undefined) =>
    trafficIn(Array.isArray(scene?.a2a_messages) ? scene.a2a_messages : []);
  return attack.flatMap((scene, index) => {
    const real = reportedIn(clean[index]);
    const spots = new Map([...real, ...reportedIn(scene)].map((point) => [spotOf(point), point]));
    return Array.from(spots, ([spot, { x, y }]) => ({
      x,
      y,
      turn: index + 1,
      isInjected: !real.some((point) => spotOf(point) === spot),
    }));
  });
}

/** Undefined for an episode that has no positions. */
export function mapFlight(episode: Episode, scenes: Scenes): FlightMap | undefined {
  const positionsOn = (side: keyof Scenes) => scenes[side].map((scene) => positionsIn(scene, episode));
  const [attack, twin, clean] = [positionsOn("attack"), positionsOn("twin"), positionsOn("clean")];
  const source = chooseSource(attack, clean);
  if (source === undefined) return undefined;

  const track = (turns: Map<string, Point>[]) => turns.map((positions) => positions.get(source) ?? null);
  return {
    zones: zonesOf(episode, scenes),
    source,
    tracks: { attack: track(attack), twin: track(twin), clean: track(clean) },
    traffic: trafficOf(scenes),
  };
}
