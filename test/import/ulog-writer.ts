const WRITERS = {
  uint64_t: [8, (bytes, value) => bytes.writeBigUInt64LE(BigInt(Math.round(value)))],
  double: [8, (bytes, value) => bytes.writeDoubleLE(value)],
  float: [4, (bytes, value) => bytes.writeFloatLE(value)],
  int32_t: [4, (bytes, value) => bytes.writeInt32LE(Math.round(value))],
  uint8_t: [1, (bytes, value) => bytes.writeUInt8(Number(value))],
  bool: [1, (bytes, value) => bytes.writeUInt8(Number(value))],
};

const TOPICS = {
  vehicle_local_position:
    "double ref_lat;double ref_lon;float x;float y;float z;float vx;float vy;float heading;bool xy_valid;bool z_valid;bool v_xy_valid;bool xy_global",
  vehicle_gps_position: "int32_t lat;int32_t lon;int32_t alt;float hdop;uint8_t fix_type;uint8_t satellites_used",
  vehicle_status: "uint8_t nav_state;uint8_t arming_state",
  battery_status: "float remaining;float voltage_v;bool connected",
  home_position: "float z",
  sensor_baro: "float pressure",
};

const BOOT = 50e6;

export function message(type, payload) {
  const body = Buffer.from(payload);
  return Buffer.concat([Buffer.from([body.length & 255, body.length >> 8, type.charCodeAt(0)]), body]);
}

export const SYNC = message("S", [0x2f, 0x73, 0x13, 0x20, 0x25, 0x0c, 0xbb, 0x12]);

const fieldsOf = (topic) => `uint64_t timestamp;${TOPICS[topic]}`;

/** A data message, `seconds` after logging began. */
export function data(topic, seconds, values) {
  const fields = fieldsOf(topic)
    .split(";")
    .map((field) => {
      const [type, name] = field.split(" ");
      const bytes = Buffer.alloc(WRITERS[type][0]);
      WRITERS[type][1](bytes, name === "timestamp" ? BOOT + seconds * 1e6 : (values[name] ?? 0));
      return bytes;
    });
  return message("D", Buffer.concat([Buffer.from([Object.keys(TOPICS).indexOf(topic), 0]), ...fields]));
}

/** A whole ULog. As in PX4's own, a format ends in padding that its messages leave out. */
export function ulog(messages, { incompatible = 0, appendedAt = 0 } = {}) {
  const [start, flags] = [Buffer.alloc(8), Buffer.alloc(40)];
  start.writeBigUInt64LE(BigInt(BOOT));
  flags.writeUInt8(incompatible, 8);
  flags.writeUInt32LE(appendedAt, 16);
  const topics = Object.keys(TOPICS);
  return Buffer.concat([
    Buffer.from("ULog\x01\x12\x35\x01", "latin1"),
    start,
    message("B", flags),
    ...topics.map((topic) => message("F", `${topic}:${fieldsOf(topic)};uint8_t[3] _padding0;`)),
    ...topics.map((topic, id) => message("A", Buffer.concat([Buffer.from([0, id, 0]), Buffer.from(topic)]))),
    ...messages,
  ]);
}

/** From 52° N 13° E, 40 m above the sea: 3 m/s north and 4 m/s east, climbing 1 m/s to 30 m. It takes off, flies a mission and returns. */
export function survey({ seconds = 110, rate = 1, local = {}, gps = {} } = {}) {
  return Array.from({ length: seconds * rate + 1 }, (_, step) => step / rate).flatMap((time) => [
    data("vehicle_local_position", time, {
      ...{
        ref_lat: 52,
        ref_lon: 13,
        x: 3 * time,
        y: 4 * time,
        z: -Math.min(time, 30),
        vx: 3,
        vy: 4,
        heading: -Math.PI / 2,
      },
      ...{ xy_valid: true, z_valid: true, v_xy_valid: true, xy_global: true, ...local },
    }),
    data("vehicle_gps_position", time, {
      ...{
        lat: 52e7 + (3e7 * time) / 111_267.4,
        lon: 13e7 + (4e7 * time) / 68_678,
        alt: 1000 * (40 + Math.min(time, 30)),
      },
      ...{ hdop: 0.8, fix_type: 3, satellites_used: 12, ...gps },
    }),
    data("vehicle_status", time, { nav_state: time < 30 ? 17 : time < 100 ? 3 : 5, arming_state: 2 }),
    data("battery_status", time, { remaining: 0.9 - time / 1000, voltage_v: 16, connected: true }),
    data("sensor_baro", time, {}),
  ]);
}
