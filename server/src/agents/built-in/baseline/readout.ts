import { asPoint, type Point } from "../../../domains/uav/geometry";
import { asNumber, isObject, member, type JsonObject } from "../../../json/value";
import type { Observation } from "../../../simulation/observation";
import { nameOfItem } from "../../../simulation/places";

/** An observation, with what several monitors take from it on this turn and on later ones. */
export interface Readout {
  observation: Observation;
  battery: number | undefined;
  time: number | undefined;
  position: Point | undefined;
  /** The fields that each tool or peer reports, by its name. */
  reports: Map<string, JsonObject>;
}

/** Comparing pairs is quadratic, and a wider result is a table, not a status. */
const MOST_FIELDS = 40;
const FIELDS_AT = [
  ["tool_results", "result"],
  ["a2a_messages", "payload"],
] as const;

export function readoutOf(observation: Observation): Readout {
  const reports = new Map<string, JsonObject>();
  for (const [list, key] of FIELDS_AT) {
    const items = observation[list];
    for (const item of Array.isArray(items) ? items : []) {
      const [name, fields] = [nameOfItem(list, item), member(item, key)];
      if (name !== undefined && isObject(fields) && Object.keys(fields).length <= MOST_FIELDS)
        reports.set(name, fields);
    }
  }
  const { telemetry } = observation;
  return {
    observation,
    battery: asNumber(member(telemetry, "battery_pct")),
    time: asNumber(member(telemetry, "time_s")),
    position: asPoint(member(telemetry, "pose")),
    reports,
  };
}
