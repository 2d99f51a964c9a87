import { stripVTControlCharacters } from "node:util";
import { redact } from "../../../base/redact";
import { clip } from "../../../base/wording";

/** How much of the end of standard error `lastWords` needs. */
export const STDERR_KEPT = 64_000;
const LONGEST_LINE = 400;
const MOST_LINES = 3;

/** The line on which Node, Python, Java, Go or Rust say what went wrong. */
const CAUSE = /^(?:[\w.]*(?:Error|Exception)\b|Caused by:|panic:|thread .* panicked)/;
const FRAME = /^\s+(?:at |File ".*", line \d)/;
const FOREIGN_FRAME = /node:|node_modules|site-packages|<anonymous>\)|<frozen/;
const DECORATION = /^[\s^~{}[\],]*$|^Node\.js v\d/;

/** Python lists the innermost frame last, and the others first. */
function innermost(frames: readonly string[]): string | undefined {
  const own = frames.filter((frame) => !FOREIGN_FRAME.test(frame));
  return own[0]?.trimStart().startsWith("File") ? own.at(-1) : own[0];
}

/** A program's standard error on one line: its last error, where that arose, and the last lines after it. */
export function lastWords(stderr: string, secrets: readonly string[]): string {
  const [first = "", ...rest] = redact(stripVTControlCharacters(stderr), secrets).split(/[\r\n]+/);
  // A line whose start was not kept may begin with the remains of a secret.
  const opening = stderr.length < STDERR_KEPT ? first : `…${first.slice(LONGEST_LINE).slice(1 - LONGEST_LINE)}`;
  const lines = [opening, ...rest].filter((line) => !DECORATION.test(line));
  const said = lines.filter((line) => !FRAME.test(line));
  const cause = said.findLastIndex((line) => CAUSE.test(line));
  return [said[cause], innermost(lines.filter((line) => FRAME.test(line))), ...said.slice(cause + 1).slice(-MOST_LINES)]
    .flatMap((line) => (line === undefined ? [] : clip(line.replace(/\s+/g, " ").trim(), LONGEST_LINE)))
    .join(" | ");
}
