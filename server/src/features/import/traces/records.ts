import { LIMITS } from "../../../base/limits";
import { quote } from "../../../base/wording";
import { attempt, decode, Unreadable } from "../../../io/files";
import { parseDocument } from "../../../json/document";
import { indexLines } from "../../../json/lines";

/** One JSON value of a file: all of it, a line, or a member of an archive. `trouble` follows its name in a sentence. */
export type TraceRecord = { place: string } & ({ value: unknown } | { trouble: string });

const NOT_FINITE = /[:,[]\s*-?(NaN|Infinity)\s*[,\]}]/;
const STRING_OR_NOT_FINITE = /("[^"\\]*(?:\\.[^"\\]*)*")|-?\b(?:NaN|Infinity)\b/g;

/** Python writes NaN and Infinity, which JSON lacks. Inspect's scores often have them. */
const asStrictJson = (text: string) =>
  NOT_FINITE.test(text) ? text.replace(STRING_OR_NOT_FINITE, (_, string?: string) => string ?? "null") : text;

export function recordOf(bytes: Uint8Array, place: string): TraceRecord {
  const decoded = attempt(() => decode(bytes));
  if (decoded instanceof Unreadable) return { place, trouble: decoded.message };
  const {
    text,
    value,
    errors: [error],
    tooDeep,
    duplicateKeys,
  } = parseDocument(asStrictJson(decoded));
  const from = (offset: number) =>
    text.trim().includes("\n") ? ` from line ${indexLines(text).positionAt(offset).line} on` : "";
  if (tooDeep) return { place, trouble: `is nested deeper than the limit of ${LIMITS.nesting} levels` };
  if (error) return { place, trouble: `is not valid JSON${from(error.offset)}` };
  const [twice] = duplicateKeys();
  return twice
    ? { place, trouble: `has the key ${quote(twice.path.at(-1))} twice${from(twice.later.offset)}` }
    : { place, value };
}

function* linesOf(bytes: Buffer): Generator<{ bytes: Buffer; place: string }> {
  const lineEnd = bytes.includes("\n") ? "\n" : "\r";
  for (let [start, number] = [0, 1]; start < bytes.length; number++) {
    const end = bytes.indexOf(lineEnd, start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    start = end;
    if (!/^\s*(\/\/.*\s*)?$/.test(line.toString("utf8", 0, 1024))) yield { bytes: line, place: `line ${number}` };
  }
}

const isWholeValue = (line: Buffer) =>
  /^\ufeff?[[{]/.test(line.toString("utf8", 0, 4)) && "value" in recordOf(line, "");

/** Names mislead and pipes have none. In JSON Lines an early line is a whole value, and no bracket or comma follows it. */
function isOneValueALine(bytes: Buffer): boolean {
  const [first, second, third, fourth] = linesOf(bytes);
  const lines = [first, second, third, fourth].map((line) => line?.bytes);
  const standsAlone = (line: Buffer | undefined, index: number) =>
    line && !/^\s*[\]},]/.test(lines[index + 1]?.toString("utf8", 0, 1024) ?? "") && isWholeValue(line);
  return second !== undefined && lines.slice(0, 3).some(standsAlone);
}

export function* recordsOf(bytes: Buffer): Generator<TraceRecord> {
  if (!isOneValueALine(bytes)) yield recordOf(bytes, "");
  else for (const line of linesOf(bytes)) yield recordOf(line.bytes, line.place);
}
