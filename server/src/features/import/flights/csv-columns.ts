import { InputError } from "../../../base/errors";
import { didYouMean, joinWords, nearest, quote } from "../../../base/wording";
import type { OptionNames } from "../option-names";
import { wordsOf } from "../words";
import { MODE_NUMBERS } from "./modes";

/** Each unit's factor, by its spellings. The first unit is assumed where a column names none. */
type Units = readonly (readonly [spellings: string, factor: number])[];

const TIME: Units = [
  ["s sec secs second seconds", 1],
  ["ms msec millis millisecond milliseconds", 1e-3],
  ["us μs usec micros microsecond microseconds", 1e-6],
  ["ns nsec nanoseconds", 1e-9],
  ["min minutes", 60],
  ["d days", 86_400],
];
const LENGTH: Units = [
  ["m meter meters metre metres", 1],
  ["cm", 0.01],
  ["mm", 0.001],
  ["ft feet", 0.3048],
];
const SPEED: Units = [
  ["m/s mps", 1],
  ["cm/s", 0.01],
  ["km/h kph", 1 / 3.6],
  ["mph", 0.44704],
  ["ft/s", 0.3048],
  ["kn kt kts knots", 1852 / 3600],
];
const ANGLE: Units = [
  ["deg degree degrees °", 1],
  ["rad radians", 180 / Math.PI],
  ["cdeg", 0.01],
  ["e7 degE7", 1e-7],
];

/** What a column can hold: its units, and the names that it goes by, the likeliest first. */
const QUANTITIES = {
  time: [
    TIME,
    "timeus timems timeboot time t elapsed elapsedtime timestamp datetime datetimeutc timeutc utc flighttime flytime",
  ],
  lat: [ANGLE, "lat latitude gpslat gpslatitude"],
  lon: [ANGLE, "lon lng long longitude gpslon gpslng gpslongitude"],
  east: [LENGTH, "east"],
  north: [LENGTH, "north"],
  height: [
    LENGTH,
    "relhomealt relativealt relativealtitude altituderelative relalt altrel heightabovetakeoff ascent height",
  ],
  alt_msl: [
    LENGTH,
    "altitudeamsl altamsl altitudemsl altmsl altitudeabovesealevel globalpositionintalt gpsrawintalt gpsalt posalt",
  ],
  alt: [LENGTH, "alt altitude"],
  speed: [SPEED, "groundspeed gndspd gspd spd hspeed speed"],
  heading: [ANGLE, "heading compassheading hdg yaw"],
  battery: [
    [
      ["% pct percent percentage", 1],
      ["fraction", 100],
    ],
    "batteryremaining percentremaining remainpower rempct rem batterylevel chargelevel soc battery batt",
  ],
  voltage: [
    [
      ["V volts", 1],
      ["mV", 0.001],
    ],
    "voltage volt batteryvoltage voltagebattery",
  ],
  satellites: [[], "satellites satellitesused satellitesvisible nsats sats numsats gpscount gpsnum"],
  hdop: [[], "hdop"],
  mode: [
    Object.keys(MODE_NUMBERS).map((autopilot) => [autopilot, 1] as const),
    "flightmode mode flycstate modenum navstate",
  ],
} satisfies Record<string, [Units, string]>;

export type Quantity = keyof typeof QUANTITIES;

/** Columns whose unit their maker fixes without writing it. */
const FIXED_UNITS: readonly [RegExp, string][] = [
  [/(globalpositionint|gpsrawint)(lat|lon)$/, "e7"],
  [/(globalpositionint|gpsrawint)(relative)?alt$/, "mm"],
  [/globalpositioninthdg$/, "cdeg"],
  [/^attitudeyaw$/, "rad"],
  [/sysstatusvoltagebattery$/, "mV"],
  [/timeus$/, "us"],
  [/timems$/, "ms"],
  [/^navstate$/, "px4"],
];

/** A column that is only recognised must not outrank one that the user named. */
const YIELDS_TO: Partial<Record<Quantity, readonly Quantity[]>> = {
  lat: ["east", "north"],
  lon: ["east", "north"],
  height: ["alt_msl", "alt"],
  alt_msl: ["alt"],
};

const GROUP_AND_FIELD = /^([^.([]+)\.(.+)$/;

/** What stands before the dot in a column that is not about the aircraft. */
const SOMETHING_ELSE = /home|wind|gimbal|camera|target|gcs|setpoint|terrain|^rc/i;

export interface CsvColumn {
  quantity: Quantity;
  index: number;
  name: string;
  /** Undefined where neither the user nor the column names one. */
  unit?: string;
  factor: number;
}

/** One `quantity=column:unit` of `--columns`. */
export type ColumnWishes = ReadonlyMap<Quantity, string>;

const squash = (text: string) => wordsOf(text).join("");
const isQuantity = (word: string): word is Quantity => Object.hasOwn(QUANTITIES, word);
const unitsOf = (quantity: Quantity): Units => QUANTITIES[quantity][0];
const shortName = ([spellings]: Units[number]) => spellings.replace(/ .*/, "");

const unitNamed = (quantity: Quantity, text: string) =>
  unitsOf(quantity).find(([spellings]) => spellings.split(" ").some((each) => squash(each) === squash(text)));

export function parseWishes(text: string, names: OptionNames): ColumnWishes {
  const pairs = text.split(/,(?=\s*\w+\s*=)/).filter((pair) => pair.trim() !== "");
  return new Map(
    pairs.map((pair) => {
      const [, quantity = "", column = ""] = /^\s*(\w+)\s*=(.*)$/s.exec(pair) ?? [];
      if (isQuantity(quantity)) return [quantity, column.trim()];
      const known = joinWords(Object.keys(QUANTITIES), "or");
      throw new InputError(
        `${names.of("columns")} takes pairs such as lat=Latitude, not ${quote(pair)}. Before the = stands ${known}.`,
      );
    }),
  );
}

/** A column's name without the unit at its end, and that unit. */
function splitUnit(quantity: Quantity, name: string): { stem: string; unit?: string } {
  const words = wordsOf(name);
  const length = [2, 1].find((each) => each < words.length && unitNamed(quantity, words.slice(-each).join(" ")));
  const fixed = FIXED_UNITS.find(([pattern, unit]) => pattern.test(words.join("")) && unitNamed(quantity, unit))?.[1];
  return length === undefined
    ? { stem: words.join(""), unit: fixed }
    : { stem: words.slice(0, -length).join(""), unit: words.slice(-length).join(" ") };
}

function columnAt(header: readonly string[], index: number, quantity: Quantity, given?: string): CsvColumn {
  const name = header[index] ?? "";
  const unit = unitNamed(quantity, given ?? splitUnit(quantity, name).unit ?? "");
  return { quantity, index, name, unit: unit && shortName(unit), factor: unit?.[1] ?? 1 };
}

/** The column that the user named, or why there is none. */
function wishedColumn(
  header: readonly string[],
  quantity: Quantity,
  wish: string,
  names: OptionNames,
): CsvColumn | string {
  const find = (name: string) =>
    [header.indexOf(name), header.findIndex((each) => squash(each) !== "" && squash(each) === squash(name))].find(
      (index) => index !== -1,
    ) ?? (/^\d+$/.test(name) && header[Number(name) - 1] !== undefined ? Number(name) - 1 : undefined);
  const [, sign, rest = ""] = /^(-?)(.*)$/s.exec(wish) ?? [];
  const [, name = rest, unit] = (header.includes(rest) ? undefined : /^(.*):([^:]+)$/s.exec(rest)) ?? [];
  const index = find(name);
  if (index === undefined)
    return `has no column ${quote(name)}.${didYouMean(nearest(name, header))}`.replace(/\.$/, "");
  if (unit !== undefined && !unitNamed(quantity, unit)) {
    const known = joinWords(unitsOf(quantity).map(shortName), "or");
    throw new InputError(
      `${names.of("columns")}: ${quantity} takes ${known ? `the unit ${known}` : "no unit"}, not ${quote(unit)}.`,
    );
  }
  const column = columnAt(header, index, quantity, unit);
  return sign ? { ...column, factor: -column.factor } : column;
}

function usualColumn(
  header: readonly string[],
  quantity: Quantity,
  taken: readonly CsvColumn[],
): CsvColumn | undefined {
  const stems = header.map((name, index) => {
    const [, group = "", field = name] = GROUP_AND_FIELD.exec(name) ?? [];
    if (SOMETHING_ELSE.test(group) || taken.some((column) => column.index === index)) return [];
    return [name, field].map((each) => splitUnit(quantity, each).stem);
  });
  const found = QUANTITIES[quantity][1].split(" ").flatMap((usual) => {
    const columns = stems.flatMap((each, index) => (each.includes(usual) ? columnAt(header, index, quantity) : []));
    // DJI's records have a time both as text and, under the same name with a unit, as a number.
    return quantity === "time" ? (columns.find(({ unit }) => unit) ?? columns) : columns;
  });
  // In a table that merges several messages, the time of one of them is missing from the rows of the others.
  return found.find(({ name }) => quantity === "time" && !GROUP_AND_FIELD.test(name)) ?? found[0];
}

/** The columns, if this row is the header of a flight log, or else what it lacks. `alt=` leaves a quantity out. */
export function columnsOf(header: readonly string[], wishes: ColumnWishes, names: OptionNames): CsvColumn[] | string {
  const columns: CsvColumn[] = [];
  for (const [quantity, wish] of wishes) {
    const column = wish === "" ? undefined : wishedColumn(header, quantity, wish, names);
    if (typeof column === "string") return column;
    if (column) columns.push(column);
  }
  for (const quantity of Object.keys(QUANTITIES).filter(isQuantity)) {
    const isSettled = wishes.has(quantity) || YIELDS_TO[quantity]?.some((other) => wishes.get(other));
    const column = isSettled ? undefined : usualColumn(header, quantity, columns);
    if (column) columns.push(column);
  }
  const has = (quantity: Quantity) => columns.some((column) => column.quantity === quantity);
  const [first, second]: [Quantity, Quantity] = has("east") || has("north") ? ["east", "north"] : ["lat", "lon"];
  const lacking = (["time", first, second] as const).filter((quantity) => !has(quantity) && !wishes.has(quantity));
  if (has("time") && lacking.length === 0) return columns;
  if (lacking.length === 0) return "needs a column for time";
  const pairs = lacking.map((each) => `${each}=<column>`).join(",");
  return `has no column that is known to hold ${joinWords(lacking, "or")}. Name yours, as in ${names.example("columns", pairs)}`;
}

/** Some exports have a row of units under the names. Undefined if `row` is none. A unit that is known already stays. */
export function withUnitsFrom(row: readonly string[], columns: readonly CsvColumn[]): CsvColumn[] | undefined {
  const cellOf = ({ index }: CsvColumn) => row[index] ?? "";
  const unitOf = (column: CsvColumn) => unitNamed(column.quantity, cellOf(column));
  if (!columns.some(unitOf) || columns.some((column) => /^[-+]?[.,]?\d/.test(cellOf(column)))) return undefined;
  return columns.map((column) => {
    const unit = column.unit ? undefined : unitOf(column);
    return unit ? { ...column, unit: shortName(unit), factor: column.factor * unit[1] } : column;
  });
}
