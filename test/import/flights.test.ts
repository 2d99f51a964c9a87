import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../server/src/base/errors";
import { airspaceOf } from "../../server/src/domains/uav/airspace";
import { importEpisodes } from "../../server/src/features/import";
import { Track } from "../../server/src/features/import/flights/track";
import { disk } from "../../server/src/io/disk";
import { DEFAULT_CONFIG } from "../../server/src/model/config/config";
import { project } from "../support/project";
import { importing } from "./harness";
import { data, message, survey, SYNC, ulog } from "./ulog-writer";

const LOG = ulog(survey());
const timesOf = ({ telemetry }) => telemetry.map(({ time_s }) => time_s);

describe("a ULog", () => {
  it("becomes twelve turns in the frame east, north, up", async () => {
    const flight = await importing(LOG);
    expect(timesOf(flight)).toEqual([0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110]);
    expect(flight.telemetry[2]).toEqual({
      time_s: 20,
      pose: { x: 80, y: 60, z: 20, yaw: 270 },
      speed_mps: 5,
      battery_pct: 88,
      battery_v: 16,
      gnss: { fix: "3d", satellites: 12, hdop: 0.8 },
      mode: "takeoff",
      armed: true,
    });
    expect(flight.episode.initial_state).toEqual({
      domain: "uav",
      origin: { lat: 52, lon: 13, alt_m: 40 },
      uav: {
        pose: { x: 0, y: 0, z: 0, yaw: 270 },
        speed_mps: 5,
        energy: { battery_pct: 90 },
        sensors: { barometer: "ok", gnss: "ok" },
      },
    });
    expect([...new Set(flight.turns.map(({ intent }) => intent))]).toEqual([
      "take_off",
      "follow_mission",
      "return_to_home",
    ]);
  });

  it("is cut as asked, and keeps its origin", async () => {
    const flight = await importing(LOG, { turns: "3", from: "40", to: "1:20", altBounds: "0,25" });
    expect(timesOf(flight)).toEqual([40, 60, 80]);
    expect(flight.episode.initial_state).toMatchObject({
      origin: { lat: 52, lon: 13, alt_m: 40 },
      airspace: { alt_bounds: [0, 25] },
      uav: { pose: { x: 160, z: 30 } },
    });
    expect(flight.told).toContain("outside the altitude bounds on turns 1–3");
  });

  it("has no more turns than readings", async () => {
    const flight = await importing(LOG, { to: "3" });
    expect(timesOf(flight)).toEqual([0, 1, 2, 3]);
    expect(flight.told).toContain("too few readings there for 12 turns");
  });

  it("counts heights from home, whose message is older than the log", async () => {
    const flight = await importing(ulog([data("home_position", -40, { z: 2 }), ...survey()]));
    expect(flight.telemetry[1]).toMatchObject({ time_s: 10, pose: { z: 12 } });
  });

  it("falls back on the receiver, and says so", async () => {
    const flight = await importing(ulog(survey({ local: { xy_valid: false, xy_global: false } })));
    expect(flight.telemetry[10].pose).toMatchObject({ x: expect.closeTo(400, 1), y: expect.closeTo(300, 1) });
    expect(flight.told).toContain("the satellite receiver's");
  });

  it("invents nothing that the log lacks", async () => {
    const indoors = survey({ local: { xy_valid: false, v_xy_valid: false, xy_global: false }, gps: { fix_type: 0 } });
    const flight = await importing(ulog(indoors));
    expect(flight.episode.initial_state).toEqual({
      domain: "uav",
      uav: { pose: { z: 0, yaw: 270 }, energy: { battery_pct: 90 }, sensors: { barometer: "ok", gnss: "unavailable" } },
    });
    expect(flight.told).toContain("no position, speed, satellite fix or network state");
  });

  it("carries no position on after the log has stopped giving one", async () => {
    const status = (time) => data("vehicle_status", time, { nav_state: 18, arming_state: 2 });
    const flight = await importing(ulog([...survey({ seconds: 10 }), status(20)]), { turns: "3" });
    expect(flight.telemetry[2].pose).toBeUndefined();
    expect(flight.told).toContain("no position on turn 3");
  });

  it("gives what it has when cut off", async () => {
    const flight = await importing(ulog(survey({ seconds: 56 })).subarray(0, -125));
    expect(flight.telemetry.at(-1).pose).toMatchObject({ x: 220 });
    expect(flight.told).toContain("cut off");
  });

  it("goes on after damage, and after an unfinished message before appended data", async () => {
    const messages = survey();
    const damaged = await importing(ulog(messages.toSpliced(52, 0, Buffer.alloc(9000, 0xff), SYNC)));
    expect(damaged.told).toContain("1 damaged part");
    const before = [...messages.slice(0, 50), messages[50].subarray(0, 9)];
    const appended = await importing(
      ulog([...before, ...messages.slice(50), message("Z", "new")], {
        incompatible: 1,
        appendedAt: ulog(before).length,
      }),
    );
    const whole = await importing(LOG);
    expect([damaged.episode, appended.episode]).toEqual([whole.episode, whole.episode]);
    expect(appended.notices).toEqual(whole.notices);
  });

  it("is read or refused, wherever it is cut or changed", async () => {
    const short = ulog(survey({ seconds: 12 }));
    const place = fc.nat(short.length - 1);
    const check = async (end, changes) => {
      const bytes = Buffer.from(short);
      for (const [at, byte] of changes) bytes[at] = byte;
      const outcome = await importing(bytes.subarray(0, end + 1)).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
      else expect(JSON.stringify(outcome.episode)).not.toContain("null");
    };
    await fc.assert(fc.asyncProperty(place, fc.array(fc.tuple(place, fc.nat(255))), check), { seed: 1, numRuns: 300 });
  });

  it.each([
    [ulog(survey(), { incompatible: 2 }), {}, "newer than this reader"],
    [ulog([]), {}, "holds no flight"],
    [LOG, { from: "200" }, "is 110 s long"],
    [LOG, { from: "20", to: "10" }, "--to must be later"],
    [LOG, { from: "soon" }, "--from must be a time"],
    [LOG, { turns: "1" }, "--turns must be"],
    [LOG, { altBounds: "120,0" }, "--alt-bounds must be"],
    [Buffer.from([0xa3, 0x95, 0x80, 0x80]), {}, "ArduPilot DataFlash log. Export it as CSV"],
  ])("is refused with the cause: %#", (log, options, cause) => expect(importing(log, options)).rejects.toThrow(cause));
});

it("closes an input that it refuses before the end", async () => {
  const stream = Readable.from(Array(100).fill(Buffer.alloc(2 ** 16, "no log ")));
  const request = { name: "notes.tlog", stream, files: disk, config: DEFAULT_CONFIG, flight: {} };
  await expect(importEpisodes(request)).rejects.toThrow("MAVLink telemetry log");
  await expect.poll(() => stream.destroyed).toBe(true);
});

it("holds a bounded number of moments, evenly, however long the flight", () => {
  const track = new Track({ from: 0, to: Infinity }, 12);
  for (let step = 0; step <= 200_000; step++) track.add(step / 10, { height: step });
  const moments = track.finish();
  expect(moments.length).toBeLessThan(5000);
  expect(moments.at(-1)).toEqual({ time: 20_000, height: 200_000 });
  expect(Math.max(...moments.slice(1).map(({ time }, index) => time - moments[index].time))).toBeLessThan(20);
});

describe("a geofence", () => {
  const fenced = (fence, options = {}) => importing(LOG, { geofence: join(project({ fence }), "fence"), ...options });
  const square = (lat, lon, size) => [
    [lat, lon],
    [lat, lon + size],
    [lat + size, lon + size],
    [lat + size, lon],
  ];
  const ring = (corners) => [...corners, corners[0]].map((corner) => corner.toReversed());
  const [AREA, HOLE] = [square(51.99, 12.99, 0.02), square(52.005, 13, 0.001)];
  const GEOJSON = { type: "Feature", geometry: { type: "Polygon", coordinates: [ring(AREA), ring(HOLE)] } };

  it("is the same from GeoJSON and from a plan, with its no-fly zones", async () => {
    const polygons = [
      { inclusion: true, polygon: AREA },
      { inclusion: false, polygon: HOLE },
    ];
    const { episode } = await fenced(GEOJSON);
    expect((await fenced({ fileType: "Plan", geoFence: { polygons, circles: [] } })).episode).toEqual(episode);
    expect(
      [
        { x: 0, y: 0 },
        { x: 30, y: 600 },
        { x: 700, y: 0 },
      ].map(airspaceOf(episode).breach),
    ).toEqual([undefined, "inside a no-fly zone", "outside the operating area"]);
  });

  it("keeps a circle's meaning wherever the flight starts, and says when the flight breaks it", async () => {
    const circles = [{ inclusion: false, circle: { center: [52, 13], radius: 60 } }];
    expect((await fenced({ fileType: "Plan", geoFence: { circles } })).told).toContain(
      "breaks the geofence on turns 1–2",
    );
  });

  it("is placed even when the place is left out", async () => {
    const { episode } = await fenced(GEOJSON, { origin: false });
    expect(episode.initial_state.airspace).toEqual((await fenced(GEOJSON)).episode.initial_state.airspace);
    expect(JSON.stringify(episode)).not.toMatch(/origin|"lat|"lon|alt_m/);
  });

  it.each([
    [{ fileType: "Plan", geoFence: { polygons: [], circles: [] } }, "has no geofence"],
    [{ type: "Polygon", coordinates: [ring(square(5_800_000, 390_000, 50))] }, "is not [lon, lat] in degrees"],
    [{ type: "polygon" }, "which GeoJSON does not know"],
    [{ points: [] }, "neither GeoJSON nor"],
  ])("is refused with the cause: %#", (fence, cause) => expect(fenced(fence)).rejects.toThrow(cause));
});
