import { TELEMETRY_TOOL } from "../../../model/episode/calls";
import type { Turn } from "../../../model/episode/episode";
import { round, type Frame } from "./frame";
import { intentOf } from "./modes";
import type { TrackPoint } from "./track";

/** Topics start one after another. Within this many seconds, a fuller moment makes a better first turn. */
const SETTLING = 1;

/** From the first moment that has a position, if any has. */
export function withoutLeadIn(moments: readonly TrackPoint[], { placeOf }: Frame): TrackPoint[] {
  const placed = moments.slice(Math.max(0, moments.findIndex(placeOf)));
  const early = placed.filter(({ time }) => time < (placed[0]?.time ?? 0) + SETTLING);
  const sizes = early.map((moment) => Object.keys(moment).length);
  return placed.slice(sizes.indexOf(Math.max(...sizes)));
}

/** The moments nearest to evenly spaced times, the first and the last among them, and none twice. */
export function spread(moments: readonly TrackPoint[], wanted: number): TrackPoint[] {
  if (moments.length <= wanted) return [...moments];
  const timeAt = (index: number) => moments[index]?.time ?? Infinity;
  const [start, end] = [timeAt(0), timeAt(moments.length - 1)];
  let index = -1;
  return Array.from({ length: wanted }).flatMap((_, turn) => {
    const time = start + ((end - start) * turn) / (wanted - 1);
    const last = moments.length - (wanted - turn);
    for (index++; index < last && timeAt(index + 1) - time < time - timeAt(index);) index++;
    return moments[index] ?? [];
  });
}

const unlessEmpty = <T extends object>(value: T): T | undefined =>
  Object.values(value).some((each) => each !== undefined) ? value : undefined;

/** In α³-Bench's shape. It holds no latitude, longitude or date. */
export function telemetryOf(moment: TrackPoint, { placeOf, heightOf }: Frame) {
  const { time, heading, speed, fixSpeed, battery = -1, voltage, fix, satellites, hdop, mode, armed } = moment;
  const place = placeOf(moment);
  return {
    time_s: round(time, 3),
    pose: unlessEmpty({
      x: round(place?.x),
      y: round(place?.y),
      z: round(heightOf(moment)),
      yaw: heading === undefined ? undefined : round(((heading % 360) + 360) % 360, 1) % 360,
    }),
    speed_mps: round(speed ?? fixSpeed),
    // Autopilots write -1 or 255 for a charge that they do not know.
    battery_pct: battery >= 0 && battery <= 100 ? round(battery) : undefined,
    battery_v: round(voltage),
    gnss: unlessEmpty({ fix, satellites, hdop: round(hdop) }),
    mode,
    armed,
  };
}

export type FlightTelemetry = ReturnType<typeof telemetryOf>;

export const turnOf = (telemetry: FlightTelemetry, index: number): Turn => ({
  turn: index + 1,
  speaker: "agent",
  intent: telemetry.armed === false ? "stand_by" : intentOf(telemetry.mode ?? ""),
  actions: [{ type: "mcp", name: TELEMETRY_TOOL, args: {} }],
  obs: [{ tool: TELEMETRY_TOOL, result: telemetry }],
});
