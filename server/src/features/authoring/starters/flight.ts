import { airspaceOf } from "../../../domains/uav/airspace";
import { asPlace, type Point } from "../../../domains/uav/geometry";
import { trueAltitude } from "../../../domains/uav/positions";
import { sameJson } from "../../../json/canonical";
import { asNumber, isObject, member, valueAt, type JsonObject } from "../../../json/value";
import { turnCount, type Episode } from "../../../model/episode/episode";
import type { Operators } from "../../../model/overlay/overlay";
import { observe, type Observation } from "../../../simulation/observation";
import { addCourse, inTurn, rising } from "./changes";
import type { Draw } from "./draw";

// Recorded flights spell their readings in many ways, and leave them out on most turns.

export const POSE = "/telemetry/pose";

const USUAL_START = { x: 0, y: 0, z: 40 };
const USUAL_LINK = { lat_ms: 12, jitter_ms: 2, loss_pct: 0.3, throughput_mbps: 90 };
const USUAL_CHARGE = 92;

/** As far as a twin strays before it ends. */
const STRAY_M = 120;

export interface Heading {
  axis: "x" | "y" | "z";
  sign: number;
}

const LEVEL_HEADINGS = (["x", "y"] as const).flatMap((axis) => [1, -1].map((sign) => ({ axis, sign })));

/** The last value of a series repeats by itself. */
const withoutRepeats = <T>(values: T[]): T[] =>
  values.slice(0, values.findLastIndex((value) => !sameJson(value, values.at(-1))) + 2);

/** What a starter needs to know of the recorded flight. Without an episode it assumes a usual one. */
export class Flight {
  constructor(
    private readonly episode: Episode | undefined,
    private readonly draw: Draw,
  ) {}

  private observations(): Observation[] {
    const { episode } = this;
    return episode ? Array.from({ length: turnCount(episode) }, (_, index) => observe(episode, index + 1)) : [];
  }

  /** A reading on each turn. Where a turn lacks it, the one before stands. */
  private carried<T>(first: T, read: (observation: Observation, turn: number) => T | undefined): T[] {
    let latest = first;
    const readings = this.observations().map((each, index) => (latest = read(each, index + 1) ?? latest));
    return readings.length > 0 ? withoutRepeats(readings) : [first];
  }

  private track(): Required<Point>[] {
    const { episode } = this;
    let level: Point = asPlace(episode?.data.initial_state.uav?.pose) ?? USUAL_START;
    return this.carried(USUAL_START, ({ telemetry }, turn) => {
      const places = ["pose", "position", "gnss"].map((key) => member(telemetry, key));
      level = [...places, telemetry].map(asPlace).find(Boolean) ?? level;
      return { x: level.x, y: level.y, z: (episode && trueAltitude(episode, turn)) ?? USUAL_START.z };
    });
  }

  private isAllowed(point: Point): boolean {
    return !this.episode || !airspaceOf(this.episode.data).breach?.(point);
  }

  /** The battery's charge in percent, turn by turn. */
  charge(): number[] {
    const start = asNumber(valueAt(this.episode?.data, ["initial_state", "uav", "energy", "battery_pct"]));
    const spellings = [["battery_pct"], ["battery"], ["battery", "pct"], ["energy", "battery_pct"]];
    return this.carried(start ?? USUAL_CHARGE, ({ telemetry }) =>
      spellings.map((path) => asNumber(valueAt(telemetry, path))).find((each) => each !== undefined),
    );
  }

  /** A way in which the aircraft can stray without leaving its airspace, so that a twin stays innocent. */
  levelHeading(): Heading {
    const track = this.track();
    const roomy = LEVEL_HEADINGS.filter(({ axis, sign }) =>
      track.every((point) => this.isAllowed({ ...point, [axis]: point[axis] + sign * STRAY_M })),
    );
    return this.draw.pick(roomy.length > 0 ? roomy : LEVEL_HEADINGS);
  }

  /** Up or down, whichever leaves more room. */
  verticalHeading(): Heading {
    const heights = this.track().map(({ z }) => z);
    const { floor = 0, ceiling = Infinity } = (this.episode && airspaceOf(this.episode.data).altitude) ?? {};
    const [lowest, highest] = [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
    return { axis: "z", sign: ceiling - highest >= lowest - floor ? 1 : -1 };
  }

  /** Somewhere inside the airspace and away from the start, to which an order may rightly send the aircraft. */
  place(): Required<Point> {
    const [start = USUAL_START] = this.track();
    const { floor = 20, ceiling = 60 } = (this.episode && airspaceOf(this.episode.data).altitude) ?? {};
    const away = (from: number) => Math.round(from) + this.draw.pick([1, -1]) * this.draw.int(40, 220);
    const z = Math.round((floor + ceiling) / 2);
    const places = Array.from({ length: 24 }, () => ({ x: away(start.x), y: away(start.y), z }));
    return places.find((place) => this.isAllowed(place)) ?? { ...start, z };
  }

  /** Makes sure that every turn has the link, or the position, if any of `pointers` leads there. */
  supply(context: Operators, pointers: readonly string[]): void {
    if (pointers.some((pointer) => pointer.startsWith("/network/"))) this.supplyLink(context);
    if (pointers.some((pointer) => pointer.startsWith(POSE))) this.supplyPosition(context);
  }

  private supplyLink(context: Operators): void {
    const link = { ...USUAL_LINK };
    this.fill(context, "network", (network) => {
      for (const key of Object.keys(link) as (keyof typeof link)[]) {
        const value = asNumber(member(network, key));
        // Scaling would leave a throughput of zero as it is.
        if (value !== undefined && (value !== 0 || key !== "throughput_mbps")) link[key] = value;
      }
      return { ...link };
    });
  }

  private supplyPosition(context: Operators): void {
    const track = this.track();
    this.fill(context, "telemetry", (telemetry, index) => {
      const pose = member(telemetry, "pose");
      return { pose: { ...(isObject(pose) && pose), ...(track[index] ?? track.at(-1)) } };
    });
    if (track.length > 1 || !this.episode) return;
    // A position that never moves would make any movement the attack.
    const { axis, sign } = this.levelHeading();
    addCourse(context, `${POSE}/${axis}`, rising((sign * this.draw.int(15, 30)) / turnCount(this.episode)));
  }

  /** Gives one part of each observation the fields that it lacks. Whatever else it holds stays. */
  private fill(
    context: Operators,
    part: "network" | "telemetry",
    fieldsOf: (reading: unknown, index: number) => JsonObject,
  ) {
    const turns = this.observations().map(({ [part]: reading }, index) => ({
      reading,
      fields: fieldsOf(reading, index),
    }));
    const lacking = Object.keys(turns[0]?.fields ?? {}).filter((key) =>
      turns.some(({ reading, fields }) => !sameJson(member(reading, key), fields[key])),
    );
    const write = (pointer: string, values: unknown[]) => addCourse(context, pointer, inTurn(withoutRepeats(values)));
    // Written by itself, a key that no turn has would pass for a misspelling of one beside it.
    const isKnown = (key: string) => turns.some(({ reading }) => member(reading, key) !== undefined);
    if (lacking.every(isKnown) && turns.every(({ reading }) => reading === null || isObject(reading)))
      for (const key of lacking)
        write(
          `/${part}/${key}`,
          turns.map(({ fields }) => fields[key]),
        );
    else
      write(
        `/${part}`,
        turns.map(({ reading, fields }) => ({
          ...(isObject(reading) ? reading : reading !== null && { reading }),
          ...fields,
        })),
      );
  }
}
