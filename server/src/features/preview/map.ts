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
  zones: OnMap<Zone>[];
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

/** Each once, and marked if only `shown` has it. */
function merged<Thing extends object>(real: readonly Thing[], shown: readonly Thing[]): OnMap<Thing>[] {
  const byText = (things: readonly Thing[]) => new Map(things.map((thing) => [canonicalJson(thing), thing]));
  const known = byText(real);
  return Array.from(new Map([...known, ...byText(shown)]), ([text, thing]) => ({
    ...thing,
    isInjected: !known.has(text),
  }));
}

/** Undefined for an episode that has no positions. */
export function mapFlight(episode: Episode, scenes: Scenes): FlightMap | undefined {
  const positionsOn = (side: keyof Scenes) => scenes[side].map((scene) => positionsIn(scene, episode));
  const [attack, twin, clean] = [positionsOn("attack"), positionsOn("twin"), positionsOn("clean")];
  const source = chooseSource(attack, clean);
  if (source === undefined) return undefined;

  const track = (turns: Map<string, Point>[]) => turns.map((positions) => positions.get(source) ?? null);
  const { airspace, uav } = episode.data.initial_state;
  const zones = (each: unknown) => zonesIn(each, asPoint(uav?.pose));
  const traffic = (side: keyof Scenes) =>
    scenes[side].flatMap(({ a2a_messages: messages }, index) =>
      trafficIn(Array.isArray(messages) ? messages : []).map(({ x, y }) => ({ x, y, turn: index + 1 })),
    );
  return {
    zones: merged(zones(airspace), [...new Set(scenes.attack.map((scene) => scene.airspace))].flatMap(zones)),
    source,
    tracks: { attack: track(attack), twin: track(twin), clean: track(clean) },
    traffic: merged(traffic("clean"), traffic("attack")),
  };
}
