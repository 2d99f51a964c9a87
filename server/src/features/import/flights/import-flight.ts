import { count } from "../../../base/wording";
import { Unreadable, type Files } from "../../../io/files";
import type { EpisodeFile } from "../../../model/episode/episode";
import type { Notices } from "../notices";
import type { ImportSource } from "../source";
import { fenceIn, frameOf, round } from "./frame";
import { reportGaps } from "./gaps";
import { readGeofence } from "./geofence";
import { altBoundsOf, periodOf, turnsOf, type FlightOptions } from "./options";
import { Track } from "./track";
import { spread, telemetryOf, turnOf, withoutLeadIn, type FlightTelemetry } from "./turns";

async function readLog(
  source: ImportSource,
  format: "ulog" | "csv",
  track: Track,
  { columns }: FlightOptions,
  notices: Notices,
): Promise<void> {
  if (format === "csv") return (await import("./csv")).readCsv(source, track, notices, columns);
  if (columns !== undefined) throw new Unreadable(`is a ULog, so ${notices.names.of("columns")} does not apply`);
  return (await import("./ulog")).readULog(source, track, notices);
}

function sensorsOf({ sensors, first }: Track): Record<string, string> {
  const hasFix =
    (first.fixPosition ?? first.position) !== undefined && (first.fix === undefined || first.fixPosition !== undefined);
  return Object.fromEntries(
    [...sensors].sort().map((name) => [name, name === "gnss" && !hasFix ? "unavailable" : "ok"]),
  );
}

const aircraftOf = ({ pose, speed_mps, battery_pct }: Partial<FlightTelemetry> = {}) => ({
  pose,
  speed_mps,
  energy: battery_pct === undefined ? undefined : { battery_pct },
});

/** One episode, each turn of which is a moment of the log. What the log lacks is absent. */
export async function importFlight(
  source: ImportSource,
  format: "ulog" | "csv",
  options: FlightOptions & { files: Files; domain: string },
  notices: Notices,
): Promise<EpisodeFile> {
  const { names } = notices;
  const [turns, period, altBounds] = [turnsOf(options, names), periodOf(options, names), altBoundsOf(options, names)];
  const shapes = options.geofence === undefined ? undefined : readGeofence(options.files, options.geofence, notices);
  const track = new Track(period, turns);
  await readLog(source, format, track, options, notices);

  const moments = track.finish();
  const length = `${round(track.duration, 1)} s`;
  if (track.duration === 0) throw new Unreadable("holds no flight: it has no readings at two different times");
  if (moments.length < 2)
    throw new Unreadable(
      `is ${length} long, and has ${count(moments.length, "reading")} between ${names.of("from")} and ${names.of("to")}`,
    );
  const frame = frameOf(track.first, moments, notices);
  const { origin } = frame;
  if (shapes && !origin) throw new Unreadable("has no latitude and longitude, so the geofence cannot be placed");

  const readings = spread(withoutLeadIn(moments, frame), turns).map((moment) => telemetryOf(moment, frame));
  const [start = 0, end = 0] = [readings[0]?.time_s, readings.at(-1)?.time_s];
  const wait =
    moments[0] && !frame.placeOf(moments[0]) && start > moments[0].time + 1 ? " Before that it has no position." : "";
  notices.say(
    `The ${count(readings.length, "turn")} run from ${round(start, 1)} s to ${round(end, 1)} s of the log's ${length}.${wait}`,
  );
  if (readings.length < turns) notices.say(`The log has too few readings there for ${turns} turns.`);
  if (!origin && options.origin !== false)
    notices.say("The log has no latitude and longitude, so the episode has no origin.");

  const geofence = origin && shapes?.map((shape) => fenceIn(origin, shape));
  const episode = {
    initial_state: {
      domain: options.domain,
      origin: options.origin === false ? undefined : origin,
      airspace: (altBounds ?? geofence) && { alt_bounds: altBounds, geofence },
      uav: { ...aircraftOf(readings[0]), sensors: sensorsOf(track) },
    },
    dialogue: readings.map(turnOf),
    final_state: { uav: aircraftOf(readings.at(-1)) },
    _meta: { imported_from: format },
  };
  reportGaps(episode, readings, notices);
  return episode;
}
