import { pipeline } from "node:stream/promises";
import { parse, type Parser } from "csv-parse";
import { joinWords, quote } from "../../../base/wording";
import { Unreadable } from "../../../io/files";
import { member } from "../../../json/value";
import type { Notices } from "../notices";
import type { OptionNames } from "../option-names";
import type { ImportSource } from "../source";
import { parseWishes, type CsvColumn, type Quantity } from "./csv-columns";
import { layoutOf, trimmed, widthOf, type CsvLayout } from "./csv-layout";
import { isUnknown, numberReader, timeReader, type CellReader } from "./csv-values";
import { MODE_NUMBERS } from "./modes";
import { coordinatesOf, type FlightState, type Track } from "./track";

const STATE_KEYS: Partial<Record<Quantity, keyof FlightState>> = { alt: "altitude", alt_msl: "aboveSeaLevel" };

/** The numbers that MAVLink and ground stations write where they have no reading. */
const NO_READING: Partial<Record<Quantity, readonly number[]>> = {
  heading: [65_535],
  battery: [-1],
  voltage: [0, 65_535],
  satellites: [255],
};

/** What is wrong with a row, and the detail that shows it. */
interface RowTrouble {
  remark: string;
  detail: string;
}

type RowReader = (row: readonly string[]) => { time: number; reading: FlightState } | RowTrouble;

const cellsOf = ({ sample }: CsvLayout, { index }: CsvColumn) => sample.map((row) => row[index] ?? "");

/** Refuses a column whose unit cannot be the assumed one, rather than guess another. */
function checkScale(column: CsvColumn, cells: readonly string[], number: CellReader, names: OptionNames): void {
  const values = cells.map((cell) => Math.abs(number(cell) * column.factor)).filter((value) => value > 0);
  const refuse = (what: string, unit: string) => {
    const wish = quote(`${column.quantity}=${column.name}:${unit}`);
    throw new Unreadable(
      `has values such as ${values[0] ?? ""} in ${quote(column.name)}, which ${what}. Name the unit, as in ${names.example("columns", wish)}`,
    );
  };
  if (values.length === 0) return;
  if (column.quantity === "lat" && values.every((value) => value > 90)) refuse("are no degrees of latitude", "e7");
  if (column.quantity === "lon" && values.every((value) => value > 180)) refuse("are no degrees of longitude", "e7");
  if (/^alt|^height/.test(column.quantity) && !column.unit && values.every((value) => value > 20_000))
    refuse("may not be metres", "mm");
  if (column.quantity === "battery" && !column.unit && values.every((value) => value <= 1))
    refuse("may not be per cent", "fraction");
}

function modeIn(cell: string, { unit = "" }: CsvColumn): string {
  const names = member(MODE_NUMBERS, unit) as ReadonlyMap<number, string> | undefined;
  return names?.get(Number(cell)) ?? cell;
}

function rowReader(layout: CsvLayout, names: OptionNames): RowReader {
  const numeric = layout.columns.filter(({ quantity }) => quantity !== "mode");
  const number = numberReader(numeric.flatMap((column) => cellsOf(layout, column)));
  const isReading = (quantity: Quantity, cell: string) =>
    !isUnknown(cell) && !NO_READING[quantity]?.includes(number(cell));
  for (const column of numeric) {
    const readings = cellsOf(layout, column).filter((cell) => isReading(column.quantity, cell));
    checkScale(column, readings, number, names);
  }
  const readers = numeric.map((column) => ({
    ...column,
    read:
      column.quantity === "time"
        ? timeReader(column, cellsOf(layout, column), number, names)
        : (cell: string) => number(cell) * column.factor,
  }));
  const mode = layout.columns.find(({ quantity }) => quantity === "mode");

  return (row) => {
    // An empty cell says nothing: logs that merge several messages leave most cells of a row empty.
    const values: Partial<Record<string, number>> = {};
    for (const { quantity, index, name, read } of readers) {
      const cell = row[index] ?? "";
      if (cell === "") continue;
      const value = isReading(quantity, cell) ? read(cell) : undefined;
      const expected = quantity === "time" ? "time in seconds or as h:mm:ss" : "number";
      if (Number.isNaN(value))
        return { remark: `with a value that is no ${expected}`, detail: `${quote(cell)} in ${quote(name)}` };
      values[STATE_KEYS[quantity] ?? quantity] = value;
    }
    const { time, lat, lon, east, north, ...rest } = values;
    if (time === undefined) return { remark: "without a time", detail: quote(row.join(" ").trim()) };
    const reading: FlightState = rest;
    if ("lat" in values || "lon" in values) reading.position = coordinatesOf(lat, lon);
    if ("east" in values || "north" in values)
      reading.local = east === undefined || north === undefined ? undefined : { x: east, y: north };
    // Without a fix, a receiver's altitude is as false as its position.
    if (lat === 0 && lon === 0) reading.altitude = reading.aboveSeaLevel = undefined;
    const modeCell = mode && row[mode.index];
    if (modeCell) reading.mode = isUnknown(modeCell) ? undefined : modeIn(modeCell, mode);
    return { time, reading };
  };
}

function describeColumns({ columns }: CsvLayout, names: OptionNames): string {
  const pairs = columns.map(({ quantity, name, unit }) => `${quantity} from ${quote(name)}${unit ? ` (${unit})` : ""}`);
  return `Read ${joinWords(pairs)}. Where no unit is named, it is seconds, metres, degrees or per cent. ${names.of("columns")} changes this.`;
}

/** Reads a table with one row a moment into `track`. */
export async function readCsv(
  { head, chunks }: ImportSource,
  track: Track,
  notices: Notices,
  wishes = "",
): Promise<void> {
  const { names } = notices;
  const layout = await layoutOf(head, parseWishes(wishes, names), names);
  const { header, skipped, options } = layout;
  const read = rowReader(layout, names);
  notices.say(describeColumns(layout, names));

  let [number, taken, dropped, latest, firstTrouble] = [0, 0, 0, -Infinity, ""];
  function drop({ remark, detail }: RowTrouble, place: string): undefined {
    dropped++;
    firstTrouble ||= `${place} is one ${remark}: ${detail}`;
    notices.tally("row", `left out, ${remark}`, detail, place);
  }
  function take(row: string[]): RowTrouble | undefined {
    const width = widthOf(row);
    if (width === 0 || row.every((cell, index) => cell === header[index])) return undefined;
    if (width > header.length || row.length < widthOf(header))
      return {
        remark: "cut off or with cells out of place",
        detail: `${row.length} cells under ${widthOf(header)} names`,
      };
    const outcome = read(row);
    if ("remark" in outcome) return outcome;
    // Messages of different kinds are logged a little out of order.
    if (outcome.time < latest - 1) return { remark: "out of order", detail: "its time is before that of a row above" };
    latest = Math.max(latest, outcome.time);
    taken++;
    track.add(outcome.time, outcome.reading);
    return undefined;
  }

  const parser: Parser = parse({
    ...options,
    on_skip: (error) =>
      drop({ remark: "cut off or badly quoted", detail: error?.message ?? "" }, `row ${parser.info.records + 1}`),
  });
  await pipeline(chunks, parser, async (rows: AsyncIterable<string[]>) => {
    for await (const row of rows) {
      const trouble = ++number > skipped && take(trimmed(row));
      if (trouble) drop(trouble, `row ${number}`);
    }
  });
  if (dropped > taken)
    throw new Unreadable(`has more rows that cannot be read than rows that can. For example, ${firstTrouble}`);
  if (track.first.position ?? track.first.satellites) track.sensors.add("gnss");
}
