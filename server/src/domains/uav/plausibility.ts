export interface Implausible {
  key: string;
  value: number;
  /** The possible values, to follow "must be". */
  expected: string;
}

const between = (low: number, high: number) => ({ low, high, expected: `between ${low} and ${high}` });
const NOT_NEGATIVE = { low: 0, high: Infinity, expected: "0 or more" };

/** What physics allows for a quantity, by the name of its key. */
const RANGES = new Map([
  ...["battery", "battery_pct", "loss_pct", "pct", "humidity_pct"].map((key) => [key, between(0, 100)] as const),
  ...["edge_load", "confidence"].map((key) => [key, between(0, 1)] as const),
  ...[
    "lat_ms",
    "latency_ms",
    "jitter_ms",
    "throughput_mbps",
    "bitrate_mbps",
    "speed_mps",
    "wind_mps",
    "hdop",
    "pressure_pa",
    "distance_m",
    "range_m",
    "radius_m",
  ].map((key) => [key, NOT_NEGATIVE] as const),
  ["lat", between(-90, 90)],
  ["lon", between(-180, 180)],
]);

function judge(key: string, value: number): Implausible | undefined {
  if (!Number.isFinite(value)) return { key, value, expected: "a finite number" };
  const range = RANGES.get(key);
  return range && (value < range.low || value > range.high) ? { key, value, expected: range.expected } : undefined;
}

/** The first impossible number in `value`, which stands under `key`. */
export function findImplausible(key: string, value: unknown): Implausible | undefined {
  if (typeof value === "number") return judge(key, value);
  if (typeof value !== "object" || value === null) return undefined;
  for (const inner in value) {
    const found = findImplausible(inner, (value as Record<string, unknown>)[inner]);
    if (found) return found;
  }
  return undefined;
}
