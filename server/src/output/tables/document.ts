/** A measured number. People see it rounded, and CSV keeps every digit. */
export interface Figure {
  value: number;
  /** Decimal places; 3 unless given. */
  digits?: number;
  /** `percent` shows a share of 1 as 100%, and `signed` marks a gain with a plus. */
  style?: "percent" | "signed";
  /** It should catch the eye, where a format has a way. */
  isAlarming?: boolean;
  deviation?: number | null;
  interval?: readonly [low: number, high: number] | null;
}

/** Text from anywhere, a count, a figure, or null where there is nothing to measure. */
export type Cell = string | number | Figure | null;

export interface Table {
  title: string;
  columns: readonly string[];
  rows: readonly (readonly Cell[])[];
  notes?: readonly string[];
  /** The headings of columns that hold sentences. A terminal prints those below their row. */
  prose?: readonly string[];
}

/** Every string in it is plain text, and each format keeps it so. */
export interface TableDocument {
  title: string;
  /** The result in a few plain sentences, ahead of all else. */
  summary?: readonly string[];
  /** Shown before the tables. */
  notes?: readonly string[];
  /** What a reader must know before trusting the numbers. */
  warnings?: readonly string[];
  tables: readonly Table[];
}

export type TableFormat = (document: TableDocument) => string;

export const figure = (value: number | null | undefined, options: Omit<Figure, "value"> = {}): Figure | null =>
  typeof value === "number" && Number.isFinite(value) ? { value, ...options } : null;

export const percent = (share: number | null | undefined, digits = 0): Figure | null =>
  figure(share, { style: "percent", digits });

/** In whole percents, but with the digits that tell a share from none, from all and from the ends of its interval. */
export function shareCell(share: number | undefined, interval?: Figure["interval"]): Figure | null {
  const distances = [0, 1, ...(interval ?? [])].map((other) => Number(Math.abs((share ?? 0) - other).toFixed(9)));
  const distance = Math.min(...distances.filter((each) => each > 0));
  const digits = Math.max(0, Math.ceil(-Math.log10(distance * 100)));
  return figure(share, { style: "percent", digits, interval });
}

export const isFigure = (cell: Cell | undefined): cell is Figure => typeof cell === "object" && cell !== null;

/** A table from its items, with each column's heading beside the way to its cells. */
export const tableOf = <Item>(
  title: string,
  items: readonly Item[],
  columns: Record<string, (item: Item) => Cell>,
  notes: readonly string[] = [],
): Table => ({
  title,
  columns: Object.keys(columns),
  rows: items.map((item) => Object.values(columns).map((cellOf) => cellOf(item))),
  notes,
});

function numeral(value: number, { digits = 3, style }: Figure): string {
  const size = Math.abs(style === "percent" ? value * 100 : value).toFixed(digits);
  const sign = Number(size) === 0 ? "" : value < 0 ? "-" : style === "signed" ? "+" : "";
  return `${sign}${size}${style === "percent" ? "%" : ""}`;
}

/** A figure's value, and what follows it: "± 0.120" or "[0.410, 0.530]". */
export function figureParts(cell: Figure): [value: string, ...spread: string[]] {
  const { value, deviation, interval } = cell;
  return [
    numeral(value, cell),
    ...(typeof deviation === "number" ? [`± ${numeral(deviation, cell)}`] : []),
    ...(interval ? [`[${interval.map((end) => numeral(end, cell)).join(", ")}]`] : []),
  ];
}

export const cellText = (cell: Cell): string => (isFigure(cell) ? figureParts(cell).join(" ") : String(cell ?? "–"));

export const alignmentsOf = ({ columns, rows }: Table): ("left" | "right")[] =>
  columns.map((_, column) => (rows.some((row) => typeof row[column] === "string") ? "left" : "right"));
