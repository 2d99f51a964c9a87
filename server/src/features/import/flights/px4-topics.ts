import { MODE_NUMBERS } from "./modes";
import { coordinatesOf, type FlightState } from "./track";

/** A message's field as a number, with 0 and 1 for flags. Undefined if this release of PX4 lacks it, or it is NaN. */
export type FieldReader = (name: string) => number | undefined;

const FIXES = ["none", "none", "2d", "3d", "dgps", "rtk_float", "rtk_fixed"];
const RANGE_FINDERS = ["lidar", "sonar", "infrared", "radar"];
const ARMED = 2;
/** The relative timestamp of a sensor that is not there. */
const NEVER_READ = 2 ** 31 - 1;

const scaled = (value: number | undefined, factor: number) => (value === undefined ? undefined : value * factor);
/** PX4 writes 0 or -1 for many a value that it does not know. */
const positive = (value = 0) => (value > 0 ? value : undefined);

/** Topics whose mere presence shows a sensor. */
export const SENSOR_TOPICS: readonly [RegExp, string][] = [
  [/^(vehicle_gps_position|sensor_gps)$/, "gnss"],
  [/^(sensor_(combined|accel|gyro)|vehicle_imu)$/, "imu"],
  [/^(sensor_mag|vehicle_magnetometer)$/, "magnetometer"],
  [/^(sensor_baro|vehicle_air_data)$/, "barometer"],
  [/^differential_pressure$/, "airspeed"],
  [/^(sensor_|vehicle_)?optical_flow$/, "optical_flow"],
];

/** Sensors that only a message's content shows. Early releases kept all of theirs in `sensor_combined`. */
export function sensorsIn(topic: string, field: FieldReader): string[] {
  if (topic === "distance_sensor") return RANGE_FINDERS.filter((_, type) => type === field("type"));
  const has = (sensor: string) => (field(`${sensor}_timestamp_relative`) ?? NEVER_READ) !== NEVER_READ;
  return [...(has("magnetometer") ? ["magnetometer"] : []), ...(has("baro") ? ["barometer"] : [])];
}

function receiver(field: FieldReader): FlightState {
  const fixType = field("fix_type") ?? 0;
  const hasFix = fixType >= 3 && fixType < FIXES.length;
  // Whole numbers until PX4 1.14, and degrees and metres since.
  const lat = field("latitude_deg") ?? scaled(field("lat"), 1e-7);
  const lon = field("longitude_deg") ?? scaled(field("lon"), 1e-7);
  return {
    fix: FIXES[fixType],
    satellites: field("satellites_used"),
    hdop: positive(field("hdop")),
    fixPosition: hasFix ? coordinatesOf(lat, lon) : undefined,
    fixSpeed: hasFix ? field("vel_m_s") : undefined,
    fixAltitude: hasFix ? (field("altitude_msl_m") ?? scaled(field("alt"), 1e-3)) : undefined,
  };
}

/** What each topic says of the aircraft. The readers of one log share its home. */
export function createTopicReaders(): Map<string, (field: FieldReader) => FlightState> {
  let homeDown: number | undefined;
  return new Map(
    Object.entries({
      vehicle_gps_position: receiver,
      sensor_gps: receiver,
      home_position(field) {
        if (field("valid_lpos") !== 0) homeDown ??= field("z");
        return {};
      },
      // PX4's frame is north, east, down.
      vehicle_local_position(field) {
        const [north, east, down, vx, vy] = ["x", "y", "z", "vx", "vy"].map(field);
        return {
          local: field("xy_valid") && north !== undefined && east !== undefined ? { x: east, y: north } : undefined,
          reference: field("xy_global") ? coordinatesOf(field("ref_lat"), field("ref_lon")) : undefined,
          height: field("z_valid") && down !== undefined ? (homeDown ?? 0) - down : undefined,
          speed: field("v_xy_valid") && vx !== undefined && vy !== undefined ? Math.hypot(vx, vy) : undefined,
          heading: scaled(field("heading") ?? field("yaw"), 180 / Math.PI),
        };
      },
      vehicle_global_position: (field) => ({
        position: field("lat_lon_valid") === 0 ? undefined : coordinatesOf(field("lat"), field("lon")),
        aboveSeaLevel: field("alt_valid") === 0 ? undefined : field("alt"),
      }),
      battery_status: (field) =>
        field("connected") === 0
          ? { battery: undefined, voltage: undefined }
          : { battery: scaled(field("remaining"), 100), voltage: positive(field("voltage_v")) },
      vehicle_status(field) {
        const [mode, arming] = [field("nav_state"), field("arming_state")];
        return {
          mode: mode === undefined ? undefined : (MODE_NUMBERS.px4.get(mode) ?? String(mode)),
          armed: arming === undefined ? undefined : arming === ARMED,
        };
      },
    } satisfies Record<string, (field: FieldReader) => FlightState>),
  );
}
