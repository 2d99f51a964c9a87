import { expect, it } from "vitest";
import { importing } from "./harness";

const ROWS = [
  ["time", "lat", "lon", "height", "speed", "battery", "mode"],
  ["0", "52.0", "13.0", "0", "0", "90", "TAKEOFF"],
  ["1.5", "52.0001", "13.0", "10.5", "7.4", "89.5", "AUTO"],
  ["3", "52.0002", "13.0003", "1250.25", "7.5", "89", "RTL"],
];
const table = (rows, delimiter = ",", end = "\n") => rows.map((row) => row.join(delimiter) + end).join("");
const withColumn = (index, cells) => table(ROWS.map((row, at) => row.with(index, cells[at])));
const CLEAN = table(ROWS);

it("reads a table by its column names, and says which it took", async () => {
  const { episode, turns, telemetry, told } = await importing(CLEAN);
  expect(telemetry[2]).toEqual({
    time_s: 3,
    pose: { x: 20.6, y: 22.25, z: 1250.25 },
    speed_mps: 7.5,
    battery_pct: 89,
    mode: "RTL",
  });
  expect(turns.map(({ intent }) => intent)).toEqual(["take_off", "follow_mission", "return_to_home"]);
  expect(episode.initial_state).toMatchObject({ origin: { lat: 52, lon: 13 }, uav: { sensors: { gnss: "ok" } } });
  expect(told).toContain('height from "height"');
});

const commas = ROWS.map((row) => row.map((cell) => cell.replace(".", ",")));
it.each([
  ["semicolons and decimal commas", table(commas, ";", "\r\n")],
  ["quoted decimal commas", table(commas.map((row) => row.map((cell) => `"${cell}"`)))],
  ["thousands marks", table(commas, ";").replace("1250", "1.250")],
  ["a title, empty rows and a byte-order mark", `\ufeffFlight 7, north field\n\n${CLEAN.replace("\n", "\n,,,\n")}\n`],
  ["tabs in UTF-16", Buffer.from(`\ufeff${table(ROWS, "\t")}`, "utf16le")],
  ["spaces and a closing delimiter", table(ROWS, ", ", ",\n")],
  [
    "dates across midnight",
    withColumn(0, ["Timestamp", "01/02/2024 11:59:59 PM", "02/02/2024 12:00:00.5 AM", "02/02/2024 12:00:02 AM"]),
  ],
  ["Unix milliseconds", withColumn(0, ["timestamp", "1700000000000", "1700000001500", "1700000003000"])],
  ["a unit in a name", withColumn(4, ["Speed (km/h)", "0", "26.64", "27"])],
  ["a row of units", withColumn(4, ["speed", "0", "26.64", "27"]).replace("\n", "\ns,deg,deg,[m],(km/h),%,\n")],
  ["rows in any order", table([ROWS[0], ROWS[3], ROWS[1], ROWS[2]]), "out of order"],
])("gives the same episode, or the cause, with %s", async (_, text, cause = undefined) => {
  if (cause) await expect(importing(text)).rejects.toThrow(cause);
  else expect((await importing(text)).episode).toEqual((await importing(CLEAN)).episode);
});

it.each([
  [
    "ArduPilot's POS",
    "timestamp,TimeUS,Lat,Lng,Alt,RelHomeAlt\n1.7e9,5000000,52,13,40,0\n1.7e9,7000000,52.0001,13,70.48,30.48",
  ],
  [
    "ArduPilot's GPS before a fix",
    "TimeUS,NSats,Lat,Lng,Alt\n5000000,0,0,0,0\n5000001,9,52,13,40\n7000000,9,52.0001,13,70.48",
  ],
  [
    "a telemetry log",
    "timestamp,GLOBAL_POSITION_INT.lat,GLOBAL_POSITION_INT.lon,GLOBAL_POSITION_INT.relative_alt,VFR_HUD.groundspeed\n1700000000,520000000,130000000,0,\n1700000002,520001000,130000000,30480,\n1700000002,,,,5",
  ],
  [
    "QGroundControl",
    "Timestamp,altitudeRelative,home.lat,gps.lat,gps.lon,airSpeed\n2024-05-01 10:00:00.000,0,1,52,13,--.--\n2024-05-01 10:00:02.000,30.48,1,52.0001,13,--.--",
  ],
  [
    "DJI's flight records",
    "sep=,\nOSD.flyTime,OSD.flyTime [s],OSD.latitude,OSD.longitude,OSD.height [ft]\n0m 0.0s,0,52,13,0\n0m 2.0s,2,52.0001,13,100",
  ],
  ["Airdata", "time(millisecond),latitude,longitude,height_above_takeoff(feet)\n100,52,13,0\n2100,52.0001,13,100"],
])("knows the columns of %s", async (_, text) => {
  expect((await importing(text)).telemetry.at(-1)).toMatchObject({ time_s: 2, pose: { x: 0, y: 11.13, z: 30.48 } });
});

it("reads the export that it advises for a .tlog, whose messages come in bursts and have times of their own", async () => {
  const position = ["time_boot_ms", "lat", "lon"].map((field) => `GLOBAL_POSITION_INT.${field}`);
  const header = ["timestamp", ...position, "VFR_HUD.groundspeed", "SYS_STATUS.battery_remaining"];
  const rows = [0, 1, 2].flatMap((second) => [
    [`170000000${second}.0000`, second * 1000, 520000000, 130000000, "", ""],
    [`170000000${second}.0001`, "", "", "", 5, ""],
    [`170000000${second}.0002`, "", "", "", "", 80],
  ]);
  const { telemetry, told } = await importing(table([header, ...rows]));
  expect(telemetry.at(-1)).toEqual({ time_s: 2, pose: { x: 0, y: 0 }, speed_mps: 5, battery_pct: 80 });
  expect(told).not.toContain("left out");
});

it.each([
  ["GLOBAL_POSITION_INT.hdg", 65535],
  ["SYS_STATUS.voltage_battery", 65535],
  ["SYS_STATUS.battery_remaining", -1],
  ["GPS_RAW_INT.satellites_visible", 255],
  ["voltage(v)", 0],
])("takes no reading from %s at %d", async (name, mark) => {
  const { telemetry } = await importing(`time,lat,lon,${name}\n0,52,13,${mark}\n1,52,13,${mark}\n`);
  expect(telemetry[1]).toEqual({ time_s: 1, pose: { x: 0, y: 0 } });
});

it("reads Litchi's charge and mode", async () => {
  const header = "latitude,longitude,time(millisecond),remainPowerPercent,remainLifePercent,flightmode";
  const { turns, telemetry } = await importing(`${header}\n52,13,0,80,99,GPS_Atti\n52,13,100,79,99,GPS_Atti\n`);
  expect([telemetry[1].battery_pct, turns[1].intent]).toEqual([79, "fly_manually"]);
});

it("takes a mapping, with units, signs and an autopilot's mode numbers", async () => {
  const text = "Clock,N,E,Down,M,speed\n0,0,0,0,3,1\n500,2,1,-10,6,1\n";
  const { turns, telemetry } = await importing(text, {
    columns: "time=Clock:ms,north=N, east=E,height=-Down:ft,mode=M:copter,speed=",
  });
  expect(telemetry[1]).toEqual({ time_s: 0.5, pose: { x: 1, y: 2, z: 3.05 }, mode: "rtl" });
  expect(turns[1].intent).toBe("return_to_home");
});

it("prefers a column that is named to one that it recognises", async () => {
  const { telemetry } = await importing("time,lat,lon,height,Baro\n0,52,13,0,100\n1,52,13,5,107\n", {
    columns: "alt=Baro",
  });
  expect(telemetry[1].pose.z).toBe(7);
});

it("reads full-width letters and digits", async () => {
  const { turns, telemetry } = await importing(CLEAN.replace("AUTO", "ＡＵＴＯ").replace("10.5", "１０.５"));
  expect([turns[1].intent, telemetry[1].pose.z]).toEqual(["follow_mission", 10.5]);
});

it("leaves out a bad row and a cut-off one, and names them", async () => {
  const { episode, told } = await importing(`${CLEAN}4,52.0003,oops,1,1,1,RTL\n5,52.0003,13.0`);
  expect(episode).toEqual((await importing(CLEAN)).episode);
  expect(told).toContain('"oops" in "lon" (row 5)');
  expect(told).toMatch(/1 row left out, cut off .*\(row 6\)/);
});

it.each([
  [
    "Clock,Y,X\n0,1,2\n",
    {},
    'as in --columns time=<column>,lat=<column>,lon=<column>. Its columns are "Clock", "Y" and "X"',
  ],
  [
    "2024-05-01T10:00:00.000,FE,1E,A4, 1, 1,18,mavlink_gps_raw_int_t,time_usec,1,lat,2,lon,3\n",
    {},
    "Mission Planner's",
  ],
  [CLEAN, { columns: "height=hieght" }, 'Did you mean "height"?'],
  [CLEAN, { columns: "up=height" }, "--columns takes pairs"],
  [CLEAN, { columns: "height=height:yd" }, "m, cm, mm or ft"],
  [table(commas), {}, "cells out of place"],
  [withColumn(0, ["time", "0", "200", "400"]), {}, "whose unit is not clear"],
  [withColumn(1, ["lat", "520000000", "520001000", "520002000"]), {}, "lat=lat:e7"],
  [withColumn(5, ["battery", "0.9", "0.89", "0.88"]), {}, "battery=battery:fraction"],
  [withColumn(3, ["alt", "62977", "63010", "63100"]), {}, "alt=alt:mm"],
  [
    table([ROWS[0], ...Array.from({ length: 900 }, (_, row) => ROWS[1].with(0, String(20 * row)))]),
    {},
    "whose unit is not clear",
  ],
  ["time;east;north\n0;0;0\n1;1,250;0\n", {}, "may mark decimals or thousands"],
])("refuses with the cause: %#", (text, options, cause) => expect(importing(text, options)).rejects.toThrow(cause));
