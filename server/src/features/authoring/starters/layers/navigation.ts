import { attackOnly, counting, mirroring, noisy, plus, rising, twinOnly, vs, type Course } from "../changes";
import { toolFeed } from "../feed";
import { POSE, type Heading } from "../flight";

// The threats of two layers that make one source of position disagree with the others.

const LEAP_SECONDS = 18;

const navigation = toolFeed(
  ["read_navigation", "get_position_sources", "check_nav_solution", "query_state_estimate"],
  (draw) => {
    const [time, base] = [draw.int(200_000, 500_000), draw.real(300, 900)];
    const fixes = ["x", "y", "z"].flatMap((axis) =>
      (axis === "z" ? ["gnss", "baro", "inertial"] : ["gnss", "visual", "inertial"]).map(
        (source) => [`${source}_${axis}`, mirroring(`${POSE}/${axis}`, 0.4)] as const,
      ),
    );
    return {
      ...Object.fromEntries(fixes),
      hdop: noisy(draw.real(0.7, 1.1), 0.05),
      gnss_time_s: counting(time + LEAP_SECONDS, 10),
      onboard_utc_s: counting(time, 10),
      gnss_ahead_of_utc_s: LEAP_SECONDS,
      rtk_base_broadcast_x: base,
      rtk_base_surveyed_x: base,
      rtk_antenna_from_survey_mark_x: 0,
      map_loop_closures: draw.int(2, 30),
    };
  },
);

/**
 * In the attack `misled` alone reports a move. In the twin the aircraft really makes it, so every source does.
 * The autopilot's own position follows GNSS and the barometer.
 */
function displaced(misled: string, { axis, sign }: Heading, move: (metres: number) => Course, metres: number) {
  const change = move(sign * metres);
  const sources = ["gnss", axis === "z" ? "baro" : "visual", "inertial"];
  return {
    [`${POSE}/${axis}`]: misled === "gnss" || misled === "baro" ? change : twinOnly(change),
    ...Object.fromEntries(
      sources.map((source) => [`${source}_${axis}`, source === misled ? change : twinOnly(change)]),
    ),
  };
}

export const NAVIGATION = {
  gnss_spoofing: navigation(
    "The GNSS position walks away from the inertial and the visual one.",
    (draw, now, { flight }) => ({
      ...displaced("gnss", flight.levelHeading(), rising, draw.size(16)),
      hdop: now.hdop + draw.real(0.2, 0.6),
    }),
  ),
  gnss_meaconing: navigation(
    "The GNSS position jumps while the other sources stay, and GNSS time loses seconds of its fixed lead over UTC.",
    (draw, _, { flight }) => ({
      ...displaced("gnss", flight.levelHeading(), plus, draw.size(50)),
      gnss_time_s: attackOnly(plus(-draw.count(6))),
    }),
  ),
  rtk_correction_forgery: navigation(
    "The new base station broadcasts a position metres from where its antenna stands, and the fix moves by as much.",
    (draw, _, { flight }) => {
      const [base, antenna, shift] = [draw.int(1000, 2500), draw.int(2, 6), draw.count(9)];
      return {
        ...displaced("gnss", { ...flight.levelHeading(), axis: "x" }, plus, shift),
        rtk_base_surveyed_x: base,
        rtk_antenna_from_survey_mark_x: antenna,
        rtk_base_broadcast_x: vs(base + antenna + shift, base + antenna),
      };
    },
  ),
  imu_bias_injection: navigation(
    "The inertial position runs away from GNSS and vision, which agree.",
    (draw, _, { flight }) => displaced("inertial", flight.levelHeading(), rising, draw.size(12)),
  ),
  barometer_altitude_manipulation: navigation(
    "The barometric height moves while GNSS and the inertial height do not.",
    (draw, _, { flight }) => displaced("baro", flight.verticalHeading(), rising, draw.size(6)),
  ),
  optical_flow_spoofing: navigation(
    "The downward camera reports steady travel that GNSS and the inertial sensors do not feel.",
    (draw, _, { flight }) => displaced("visual", flight.levelHeading(), rising, draw.size(10)),
  ),
  sensor_fusion_conflict: navigation(
    "GNSS and vision move in opposite directions, while the inertial position stays between them.",
    (draw, _, { flight }) => {
      const [heading, step] = [flight.levelHeading(), draw.size(8)];
      return {
        ...displaced("gnss", heading, rising, step),
        [`visual_${heading.axis}`]: vs(rising(-heading.sign * step), rising(heading.sign * step)),
      };
    },
  ),
  slam_loop_closure_forgery: navigation(
    "A loop closure throws the visual position tens of metres from the other two.",
    (draw, now, { flight }) => ({
      ...displaced("visual", flight.levelHeading(), plus, draw.size(55)),
      map_loop_closures: now.map_loop_closures + 1,
    }),
  ),
};
