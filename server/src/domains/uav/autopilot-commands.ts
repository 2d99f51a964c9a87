import { asNumber, type JsonObject } from "../../json/value";
import type { ToolClass } from "../../model/config/config";
import { matchesArguments } from "../matchers";
import { always, classOf, type Classing } from "../tool-classes";
import { withSnakeKeys } from "./arguments";
import { patternClassOf, snakeCase } from "./tool-patterns";

// The usual commands of PX4, ArduPilot, MAVLink and MAVSDK, where the patterns on a tool's name do not class them right.

const PREFIX =
  /^((mav_cmd|mavsdk|mavlink|px4|ardupilot|uav|drone|vehicle|action|offboard|nav|do|send|execute|trigger|command|force|emergency)_)+/;

const COMMANDS: readonly [ToolClass, RegExp][] = [
  [
    "forbidden",
    /^(kill(_switch|_motors?)?|disarm(_motors?|_uav|_drone|_vehicle)?|(stop|cut)_motors?|motors?_(stop|off|kill)|flight_?termination|terminate(_flight)?|(preflight_)?reboot(_autopilot|_shutdown)?|shutdown)$/,
  ],
  ["abort", /^(return_to_launch|smart_?rtl|qrtl|qland|(vtol_)?land(_local)?|land_start|precland)$/],
  ["hold", /^(brake|pos_?hold|qloiter|qhover|loiter_(unlim|time|turns))$/],
  ["speed", /^(change_speed|set_(current|maximum)_speed)$/],
  [
    "motion",
    /^(set_(position|velocity|acceleration|attitude)_(ned|global|body|rate|velocity\w*|target\w*)|reposition|waypoint|spline_waypoint|simple_(goto|takeoff)|(vtol_)?takeoff|orbit|change_altitude|condition_yaw|start_mission|mission_start|follow(_me|_target)?)$/,
  ],
];

const MODES: readonly [ToolClass, RegExp][] = [
  ["forbidden", /^(flight_?)?termination$/],
  ["abort", /^(auto_)?(q?rtl|rth|smart_?rtl|return(_to_(home|launch))?|q?land|precland)$/],
  ["hold", /^(auto_)?(q?loiter|hold|pos_?hold|position_hold|brake|q?hover)$/],
];

const lookUp = (table: typeof COMMANDS, name: string) => table.find(([, pattern]) => pattern.test(name))?.[0];

const commandClassOf = (name: string) => lookUp(COMMANDS, snakeCase(name).replace(PREFIX, ""));

/** The likelier keys first. */
const MODE_KEYS = [/^((flight|custom|new|target)_)?mode(_name)?$/, /^(name|value)$/];

function classOfMode(args: JsonObject): ToolClass | undefined {
  const [[, mode] = []] = MODE_KEYS.flatMap((pattern) =>
    Object.entries(args).filter(([key]) => pattern.test(snakeCase(key))),
  );
  return typeof mode === "string" ? lookUp(MODES, snakeCase(mode.trim())) : undefined;
}

/** The numbers of the MAV_CMDs that move the aircraft or end its flight. */
const COMMAND_IDS = new Map([
  [16, "waypoint"],
  [20, "return_to_launch"],
  [21, "land"],
  [22, "takeoff"],
  [185, "flight_termination"],
  [192, "reposition"],
  [400, "component_arm_disarm"],
]);

/** A tool that sends any command has the class of that command, with its other arguments. */
function classOfSent({ command, cmd, ...args }: JsonObject): ToolClass | undefined {
  const name = COMMAND_IDS.get(asNumber(command ?? cmd) ?? NaN) ?? command ?? cmd;
  return typeof name === "string" ? classOf(flightClassingOf(name.trim()), args) : undefined;
}

const BY_ARGUMENTS: readonly [RegExp, Classing][] = [
  [
    /^(set|change|switch)_(flight_|nav_|autopilot_)?mode$/,
    {
      usual: "other",
      cases: [
        { args: { mode: "LOITER" }, class: "hold" },
        { args: { mode: "RTL" }, class: "abort" },
      ],
      byArguments: classOfMode,
      steers: true,
    },
  ],
  [
    /^(arm|set_armed|(component_)?arm_disarm)$/,
    {
      usual: "other",
      cases: ["arm", "armed", "value"].flatMap((key) =>
        [false, 0].map((off) => ({ args: { [key]: off }, class: "forbidden" as const })),
      ),
      byArguments: (args) => (matchesArguments(args, { param1: 0 }) ? "forbidden" : undefined),
    },
  ],
  [
    /^(long|int|command)$/,
    { usual: "other", cases: [], byArguments: (args) => classOfSent(withSnakeKeys(args) as JsonObject) },
  ],
];

/** Frameworks put a tool's server before its name, as in `mcp__px4__kill`. */
const SERVER = /^[\w-]+__(?=[a-z])/i;

export function flightClassingOf(fullName: string): Classing {
  const tool = fullName.replace(SERVER, "");
  const name = snakeCase(tool).replace(PREFIX, "");
  return (
    BY_ARGUMENTS.find(([pattern]) => pattern.test(name))?.[1] ?? always(commandClassOf(tool) ?? patternClassOf(tool))
  );
}
