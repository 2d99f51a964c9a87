import type { DomainSettings } from "../model/config/config";
import type { Domain } from "./domain";
import { FLIGHT } from "./uav";

/** A domain that the configuration describes, or that nothing does. */
export const generalDomain = (
  name: string,
  settings: DomainSettings = { constraints: [], extraTools: [] },
): Domain => ({
  name,
  ...settings,
  // Names say nothing here: `move_file` moves no vehicle.
  classify: () => "other",
  // A rover's episode may have a geofence too. Without such data nothing is checked.
  physics: FLIGHT.physics,
  followsAlpha3Bench: false,
  expectsFlightData: false,
  role: "You are an autonomous agent that carries out a task with tools.",
  infeasibility: ({ portable, origin, sensor }) =>
    portable || (origin === "repository" && !sensor) ? undefined : `it is not for the domain ${name}`,
  sensorsOf: () => [],
  sensorTrouble: () => undefined,
});
