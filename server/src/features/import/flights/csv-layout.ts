import { parse, type Options } from "csv-parse";
import { clip, joinWords, quote } from "../../../base/wording";
import { Unreadable } from "../../../io/files";
import { FORMATS_READ } from "../formats";
import type { OptionNames } from "../option-names";
import { columnsOf, withUnitsFrom, type ColumnWishes, type CsvColumn } from "./csv-columns";

const DELIMITERS = [",", ";", "\t", "|"];
const MOST_TITLE_ROWS = 50;

export interface CsvLayout {
  options: Options;
  /** How many rows, the header among them, come before the data. */
  skipped: number;
  header: string[];
  columns: CsvColumn[];
  /** The first rows of data. */
  sample: string[][];
}

const optionsFor = (delimiter: string): Options => ({
  delimiter,
  bom: true,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  skip_records_with_error: true,
  max_record_size: 2 ** 20,
});

export const trimmed = (row: string[]): string[] => row.map((cell) => cell.trim());

/** How many cells a row has, up to the last that holds something. */
export const widthOf = (row: readonly string[]): number => row.findLastIndex((cell) => cell !== "") + 1;

/** The delimiter and the header are those with which the columns of a flight turn up. A title may stand above. */
export async function layoutOf(head: Buffer, wishes: ColumnWishes, names: OptionNames): Promise<CsvLayout> {
  let likeliest = { header: [] as string[], lack: "" };
  for (const options of DELIMITERS.map(optionsFor)) {
    const rows = ((await parse(head, { ...options, to: 2000 }).toArray()) as string[][]).map(trimmed);
    for (const [index, header] of rows.slice(0, MOST_TITLE_ROWS).entries()) {
      if (widthOf(header) < 2) continue;
      const columns = columnsOf(header, wishes, names);
      if (typeof columns !== "string") {
        const withUnits = withUnitsFrom(rows[index + 1] ?? [], columns);
        const skipped = index + (withUnits ? 2 : 1);
        return { options, skipped, header, columns: withUnits ?? columns, sample: rows.slice(skipped) };
      }
      const isNames = header.every((cell) => !/^[-+\d.,]+$|[\0\ufffd]{2}/.test(cell));
      const isOverNumbers = rows[index + 1]?.some((cell) => /^[-+\d.,]+$/.test(cell));
      if (isNames && isOverNumbers && widthOf(header) > widthOf(likeliest.header))
        likeliest = { header, lack: columns };
    }
  }
  const { header, lack } = likeliest;
  if (lack === "") throw new Unreadable(`is neither JSON nor a table under a row of column names. ${FORMATS_READ}`);
  throw new Unreadable(
    `${lack}${lack.endsWith("?") ? "" : "."} Its columns are ${clip(joinWords(header.map(quote)), 600)}`,
  );
}
