import { wordsOf } from "../words";

const numbered = (names: string): ReadonlyMap<number, string> =>
  new Map(names.split(" ").flatMap((name, number) => (name === "-" ? [] : [[number, name] as const])));

/** Each autopilot's modes by number. A dash is a number that is unused, or whose meaning has changed between releases. */
export const MODE_NUMBERS = {
  px4: numbered(
    "manual altitude position mission hold return - - - - acro - descend termination offboard stabilized - takeoff land follow precision_land orbit vtol_takeoff",
  ),
  copter: numbered(
    "stabilize acro alt_hold auto guided loiter rtl circle - land - drift - sport flip autotune poshold brake throw avoid_adsb guided_nogps smart_rtl flowhold",
  ),
  plane: numbered(
    "manual circle stabilize training acro fbwa fbwb cruise autotune - auto rtl loiter takeoff avoid_adsb guided initialising qstabilize qhover qloiter qland qrtl",
  ),
};

/** The first pattern that matches a mode's name, in lower case and without separators, gives the intent. */
const INTENTS: readonly [RegExp, string][] = [
  [/takeoff/, "take_off"],
  [/land|^descend$/, "land"],
  [/rt[lh]$|^return|gohome/, "return_to_home"],
  [/^(auto|(auto)?mission|waypoints?)$/, "follow_mission"],
  [/^(auto|q)?(hold|loiter|hover|brake)$/, "hold_position"],
  [/^(guided|offboard)/, "follow_commands"],
  [/^(orbit|circle)$/, "orbit"],
  [
    /^(manual|q?acro|q?stabili[sz]ed?|altitude|position|(alt|pos)(hold|ctl)|fbw[ab]|sport|pgps|gpsatti)$/,
    "fly_manually",
  ],
];

/** A mode that is not known here is its own intent. A bare number says nothing. */
export function intentOf(mode: string): string | undefined {
  const words = wordsOf(mode);
  if (!/\p{L}/u.test(mode)) return undefined;
  return INTENTS.find(([pattern]) => pattern.test(words.join("")))?.[1] ?? words.join("_");
}
