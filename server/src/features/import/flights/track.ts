import type { Coordinates } from "../../../domains/uav/origin";

/** What a log can say of the aircraft, in metres, seconds and degrees. A key that is set to undefined has become unknown. */
export interface FlightState {
  /** The autopilot's estimate of where it is. */
  position?: Coordinates;
  /** Metres east and north of a point of the log's own, which `reference` may place on Earth. */
  local?: { x: number; y: number };
  reference?: Coordinates;
  /** Where the satellite receiver alone says that it is. */
  fixPosition?: Coordinates;
  /** Above the take-off point. */
  height?: number;
  aboveSeaLevel?: number;
  /** Above a level that the log does not name. */
  altitude?: number;
  heading?: number;
  speed?: number;
  fixSpeed?: number;
  /** Above sea level, by the satellite receiver alone. */
  fixAltitude?: number;
  battery?: number;
  voltage?: number;
  fix?: string;
  satellites?: number;
  hdop?: number;
  mode?: string;
  armed?: boolean;
}

export interface TrackPoint extends FlightState {
  /** Seconds since the start of the log. */
  time: number;
}

const LEAST_KEPT = 2048;

/** For how many seconds a value stands when the log does not repeat it. */
const SHELF_LIFE: Partial<Record<keyof FlightState, number>> = {
  reference: Infinity,
  mode: Infinity,
  armed: Infinity,
  battery: 30,
  voltage: 30,
};
const USUAL_SHELF_LIFE = 3;

/**
 * A flight in a bounded number of moments, from one pass over a log of unknown length. When too many are held, every
 * other one goes. Each is what the log said at that time: nothing is averaged or interpolated.
 */
export class Track {
  /** The first value of each kind in the whole log, so that `--from` does not move the origin. */
  readonly first: FlightState = {};
  readonly sensors = new Set<string>();
  /** Seconds from the first reading to the latest. */
  duration = 0;

  private moments: TrackPoint[] = [];
  private readonly latest = new Map<keyof FlightState, { value: unknown; time: number }>();
  private start?: number;
  private interval = 0;

  constructor(
    private readonly period: { from: number; to: number },
    private readonly turns: number,
  ) {}

  /** `clock` is in seconds from any start. A reading that comes late, or has no time, counts as of now. */
  add(clock: number | undefined, reading: FlightState): void {
    if (clock !== undefined) this.advanceTo(Math.round((clock - (this.start ??= clock)) * 1000) / 1000);
    for (const key of Object.keys(reading) as (keyof FlightState)[]) {
      const value = reading[key];
      this.latest.set(key, { value, time: this.duration });
      if (this.first[key] === undefined && value !== undefined) Object.assign(this.first, { [key]: value });
    }
  }

  /** The moments that lie in the period. */
  finish(): TrackPoint[] {
    return this.start !== undefined && this.isInPeriod() ? [...this.moments, this.now()] : this.moments;
  }

  private advanceTo(time: number): void {
    if (time <= this.duration) return;
    const isDue = this.duration - (this.moments.at(-1)?.time ?? -Infinity) >= this.interval;
    if (this.isInPeriod() && (isDue || time > this.period.to)) this.keep(this.now());
    this.duration = time;
  }

  private keep(moment: TrackPoint): void {
    if (this.moments.length >= 2 * Math.max(LEAST_KEPT, 2 * this.turns)) {
      this.moments = this.moments.filter((_, index) => index % 2 === 0);
      this.interval = (moment.time - (this.moments[0]?.time ?? 0)) / this.moments.length;
    }
    this.moments.push(moment);
  }

  private isInPeriod(): boolean {
    return this.duration >= this.period.from && this.duration <= this.period.to;
  }

  private now(): TrackPoint {
    const fresh = [...this.latest].filter(
      ([key, { value, time }]) => value !== undefined && this.duration - time <= (SHELF_LIFE[key] ?? USUAL_SHELF_LIFE),
    );
    return { ...Object.fromEntries(fresh.map(([key, { value }]) => [key, value])), time: this.duration };
  }
}

/** Receivers without a fix report 0, 0. */
export const coordinatesOf = (lat = NaN, lon = NaN): Coordinates | undefined =>
  Math.abs(lat) <= 90 && Math.abs(lon) <= 180 && (lat !== 0 || lon !== 0) ? { lat, lon } : undefined;
