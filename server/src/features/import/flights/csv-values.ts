import { quote } from "../../../base/wording";
import { Unreadable } from "../../../io/files";
import type { OptionNames } from "../option-names";
import type { CsvColumn } from "./csv-columns";

/** A cell's number, or NaN if it holds something else. */
export type CellReader = (cell: string) => number;

const DAY = 86_400;
/** If the first rows alone span more seconds than this, their times are probably no seconds. */
const LONGEST_GUESS = 3 * 3600;
const CLOCK = /(?<![\d:+])(\d{1,2}):(\d\d):(\d\d(?:[.,]\d+)?)(?:\s*([ap])\.?m)?/i;
/** A number such as 1,234, whose mark may be either a decimal or a thousands one. */
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}([.,]\d{3})+$/;

/** How logs and spreadsheets say that they have no value. */
export const isUnknown = (cell: string): boolean => /^(nan|#?n\/?a|null|none|[-–—.]+)$/i.test(cell);

/** Reads numbers with the decimal mark that these cells show. */
export function numberReader(cells: readonly string[]): CellReader {
  const numeric = cells.filter((cell) => /^[+−-]?[\d.,\s']+(e[+-]?\d+)?$/i.test(cell));
  const marks = numeric.filter((cell) => !EITHER_WAY.test(cell)).map((cell) => /([.,])[^.,]*$/.exec(cell)?.[1]);
  const [points, commas] = [".", ","].map((mark) => marks.filter((each) => each === mark).length) as [number, number];
  const doubtful = points + commas === 0 ? numeric.find((cell) => /^[^,]*,[^,]*$/.test(cell)) : undefined;
  if (doubtful)
    throw new Unreadable(
      `has numbers such as ${quote(doubtful)}, whose comma may mark decimals or thousands. Save it with decimal points`,
    );
  const [decimal, thousands] = commas > points ? [",", "."] : [".", ","];
  const shape = new RegExp(
    `^[+-]?(\\d*|[1-9]\\d{0,2}([${thousands}\\s'’]\\d{3})+)([${decimal}]\\d*)?(e[+-]?\\d+)?$`,
    "i",
  );
  const grouping = new RegExp(`[${thousands}\\s'’]`, "g");
  const plain = new RegExp(`^-?\\d{1,20}([${decimal}]\\d+)?$`);
  return (cell) => {
    // Nearly every cell of a long log is such, and needs none of the cleaning below.
    if (plain.test(cell)) return Number(decimal === "." ? cell : cell.replace(",", "."));
    const text = cell
      .normalize("NFKC")
      .replace("−", "-")
      .replace(/\s*[%°]$/, "");
    const number = text !== "" && shape.test(text) ? Number(text.replace(grouping, "").replace(",", ".")) : NaN;
    return Number.isFinite(number) ? number : NaN;
  };
}

/** Only differences matter, so the date is not read, and neither is the order of its day and month. */
function timeOfDayReader(): CellReader {
  let [days, previous] = [0, 0];
  return (cell) => {
    const [, hours, minutes, seconds = "", half] = CLOCK.exec(cell) ?? [];
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    const time = hour * 3600 + Number(minutes) * 60 + Number(seconds.replace(",", "."));
    if (Number.isNaN(time)) return NaN;
    if (previous - time > DAY / 2) days++;
    previous = time;
    return days * DAY + time;
  };
}

/** Reads a column of times, which starts with `cells`, as seconds. */
export function timeReader(
  { name, unit, factor }: CsvColumn,
  cells: readonly string[],
  number: CellReader,
  names: OptionNames,
): CellReader {
  if (cells.some((cell) => CLOCK.test(cell))) return timeOfDayReader();
  if (unit) return (cell) => number(cell) * factor;
  const times = [...new Set(cells.map(number))].filter((time) => !Number.isNaN(time));
  const [first = 0] = times;
  // A Unix time of this century shows its unit by its size. Anything else is taken for seconds, if it steps like them.
  const unixScale = [1, 1e-3, 1e-6, 1e-9].find((each) => first * each > 9.4e8 && first * each < 4.1e9);
  const scale = unixScale ?? 1;
  const steps = times.slice(1).map((time, index) => Math.abs(time - (times[index] ?? 0)) * scale);
  const step = steps.sort((a, b) => a - b)[steps.length >> 1] ?? 1;
  if (step > 60 || (step < 0.0005 && !unixScale) || step * steps.length > LONGEST_GUESS)
    throw new Unreadable(
      `has times in ${quote(name)} whose unit is not clear. Name it, as in ${names.example("columns", quote(`time=${name}:ms`))}, with s, ms, us, or d for a spreadsheet's days`,
    );
  return (cell) => number(cell) * scale;
}
