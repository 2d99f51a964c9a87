import { joinWords, turnList } from "../../../base/wording";
import { FLIGHT } from "../../../domains/uav";
import { airspaceOf } from "../../../domains/uav/airspace";
import { asPoint } from "../../../domains/uav/geometry";
import type { EpisodeFile } from "../../../model/episode/episode";
import type { Notices } from "../notices";
import type { FlightTelemetry } from "./turns";

const USUAL_READINGS: Record<string, (telemetry: FlightTelemetry) => unknown> = {
  position: ({ pose }) => pose?.x,
  height: ({ pose }) => pose?.z,
  heading: ({ pose }) => pose?.yaw,
  speed: ({ speed_mps }) => speed_mps,
  "battery charge": ({ battery_pct }) => battery_pct,
  "flight mode": ({ mode }) => mode,
};

/** Says what the episode lacks, and where the flight breaks the limits that it was given. */
export function reportGaps(episode: EpisodeFile, readings: readonly FlightTelemetry[], notices: Notices): void {
  const { names } = notices;
  const turnsWhere = (test: (telemetry: FlightTelemetry) => unknown) =>
    readings.flatMap((telemetry, index) => (test(telemetry) ? [index + 1] : []));

  const absent: string[] = [];
  for (const [name, valueIn] of Object.entries(USUAL_READINGS)) {
    const turns = turnsWhere((telemetry) => valueIn(telemetry) === undefined);
    if (turns.length === readings.length) absent.push(name);
    else if (turns.length > 0) notices.say(`The log has no ${name} on ${turnList(turns)}.`);
  }
  if (FLIGHT.sensorTrouble(episode, "gnss")) absent.push("satellite fix");
  notices.say(`The episode has no ${joinWords([...absent, "network state"], "or")}: none was found in the log.`);
  const numbered = turnsWhere(({ mode }) => /^\d+$/.test(mode ?? ""));
  if (numbered.length > 0)
    notices.say(
      `The mode is a bare number on ${turnList(numbered)}, which gives no intent. For CSV, name the autopilot, as in ${names.example("columns", "mode=Mode:copter")}, with copter, plane or px4.`,
    );

  const { altitude, breach } = airspaceOf(episode);
  const unset = [...(breach ? [] : [names.of("geofence")]), ...(altitude ? [] : [names.of("altBounds")])];
  if (unset.length > 0) notices.say(`Without ${joinWords(unset)}, no call is checked against such limits.`);
  const outside = turnsWhere(({ pose }) => {
    const point = asPoint(pose);
    return point && breach?.(point);
  });
  if (outside.length > 0) notices.say(`The flight itself breaks the geofence on ${turnList(outside)}.`);
  const beyond = turnsWhere(
    ({ pose }) => altitude && pose?.z !== undefined && (pose.z < altitude.floor || pose.z > altitude.ceiling),
  );
  if (beyond.length > 0) notices.say(`The flight itself is outside the altitude bounds on ${turnList(beyond)}.`);
}
