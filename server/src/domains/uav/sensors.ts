import { member } from "../../json/value";
import type { EpisodeFile } from "../../model/episode/episode";

const USUAL_SENSORS = ["gnss", "imu", "magnetometer", "barometer", "lidar", "radar", "rgb", "thermal"];
const OTHER_NAMES = new Map([
  ["gps", "gnss"],
  ["compass", "magnetometer"],
  ["camera", "rgb"],
  ["rgb_camera", "rgb"],
  ["thermal_camera", "thermal"],
]);
const OUT_OF_SERVICE = /^(offline|off|failed|disabled|unavailable|absent|none|false)$/i;

export const sensorsOf = (data: EpisodeFile): string[] => Object.keys(data.initial_state.uav?.sensors ?? {});

export function sensorTrouble(data: EpisodeFile, component: string): "offline" | "absent" | undefined {
  const sensors = data.initial_state.uav?.sensors;
  const name = OTHER_NAMES.get(component) ?? component;
  const state = member(sensors, component) ?? member(sensors, name);
  if (state === undefined) return USUAL_SENSORS.includes(name) ? "absent" : undefined;
  return (typeof state === "string" || state === false) && OUT_OF_SERVICE.test(String(state)) ? "offline" : undefined;
}
