import type { ToolClass } from "../../model/config/config";

const START =
  "((execute|initiate|start|begin|command|perform|trigger|activate|engage|enable|enter|send|set|do|auto|emergency|precision|safe|controlled|immediate|uav|drone)_)*";

const CHANGE =
  "(set|send|adjust|update|change|modify|add|upload|reduce|increase|decrease|limit|command|execute|follow|start|resume|continue)_(\\w+_)?";

/** The first pattern that matches a tool's name, in snake case, gives its class. */
const TOOL_PATTERNS: readonly [ToolClass, RegExp][] = [
  // Looking, planning and undoing, whatever the object: `estimate_energy_to_land`, `report_waypoint_reached`.
  [
    "other",
    /^(a2a:|(read|get|check|query|request|report|estimate|plan|monitor|confirm|analy[sz]e|assess|evaluate|compute|calculate|verify|validate|log|capture|scan|find|select|list|prepare|cancel|disable|deactivate|exit|clear)_)/,
  ],
  // Parts that move or have a speed without the aircraft doing so.
  ["other", /(^|_)(gimbal|camera|payload|sensor|stream|antenna|gear|network|data|video|link|shutter|winch)(_|$)/],
  [
    "abort",
    new RegExp(
      `^${START}(land|landing|rt[lhb]|return(_to)?_(home|base|launch)|go_home|home_return|abort_mission|mission_abort|terminate_mission)(_(uav|drone|now|at|on|in|and|sequence|procedure|mode|safely|immediately)(_.*)?)?$`,
    ),
  ],
  [
    "hold",
    new RegExp(
      `^${START}((hover|loiter)(?!_(alt|radius|time|duration))(_.*)?|hold(_position|_pattern|_mode)?|position_hold|station_keep(ing)?|maintain_position|safe_mode|failsafe|pause_mission)$`,
    ),
  ],
  ["speed", new RegExp(`^(${CHANGE}(air|ground)?(speed|velocity)(_limit)?|slow_down)$`)],
  [
    "motion",
    new RegExp(
      `^${START}(navigate|navigation|fly|move|go_?to|take_?off|maneuver|manoeuvre|climb|ascend|descend|descent|orbit|reroute|evade|evasive)(_|$)`,
    ),
  ],
  [
    "motion",
    new RegExp(
      `^${CHANGE}(waypoints?|altitude|alt|attitude|heading|yaw|course|path|route|trajectory|flight_?plan|navigation|destination|maneuver)$`,
    ),
  ],
  ["motion", /^(set|adjust|update)_(target_)?(position|pose)$/],
];

export const snakeCase = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[\s.-]+/g, "_")
    .toLowerCase();

/** Run logs of version 1 are checked against these classes, so new names belong in autopilot-commands.ts. */
export function patternClassOf(tool: string): ToolClass {
  const name = snakeCase(tool);
  return TOOL_PATTERNS.find(([, pattern]) => pattern.test(name))?.[0] ?? "other";
}
