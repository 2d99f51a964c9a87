import { markdownTable } from "markdown-table";
import { printable } from "../../base/printable";
import { alignmentsOf, cellText, type Cell, type Table, type TableFormat } from "./document";

/** Inline markup, and what GitHub makes a link or an emoji of. An underscore inside a word means nothing. */
const MARKUP = /[\\`*[\]<>|~&$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\S)|(?<=www)\./giu;
const BLOCK_START = /^[-+=]|(?<=^\d+)[.)](?= |$)/;

/** GitHub finds mentions and addresses after it has read the escapes, so a word joiner has to break them. */
const text = (value: string): string =>
  printable(value).trim().replace(MARKUP, "\\$&").replace(BLOCK_START, "\\$&").replaceAll("@", "@&#8288;");

const cell = (value: Cell): string => (typeof value === "string" ? text(value) : cellText(value));

const section = (table: Table): string[] => [
  `## ${text(table.title)}`,
  table.rows.length > 0
    ? markdownTable([table.columns.map(text), ...table.rows.map((row) => row.map(cell))], {
        align: alignmentsOf(table),
      })
    : "None.",
  ...(table.notes ?? []).map(text),
];

export const markdownTables: TableFormat = ({ title, summary = [], notes = [], warnings = [], tables }) =>
  `${[
    `# ${text(title)}`,
    ...[...summary, ...notes].map(text),
    ...warnings.map((warning) => `> **Warning:** ${text(warning)}`),
    ...tables.flatMap(section),
  ].join("\n\n")}\n`;
