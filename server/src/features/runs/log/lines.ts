import { InputError } from "../../../base/errors";
import type { Steps } from "../../../base/steps";
import { quote } from "../../../base/wording";
import {
  IN_LFS,
  NOT_TEXT,
  isLfsPointer,
  isWideText,
  mentions,
  readNamed,
  Unreadable,
  type Files,
} from "../../../io/files";
import { readJournal, startsLike } from "../../../io/journal";
import { member } from "../../../json/value";
import { startOf } from "../../../model/file-kind";
import {
  RUN_FORMAT,
  RUN_VERSION,
  summaryOfTwin,
  trialKey,
  type LoggedResult,
  type ResultRecord,
  type RunHeader,
  type Trial,
} from "./records";
import { format } from "./schema.generated";

/** A log's lines in their order, without the turns. */
export interface LogLines {
  file: string;
  headers: RunHeader[];
  /** For each header, how many results stand before it. */
  resultsBefore: number[];
  results: LoggedResult[];
  /** Lines that cannot be read. Their results count as unfinished. A last line that was cut short is not among them. */
  damagedLines: number[];
}

/** Throws `Unreadable` for what may be a spoilt log, so that a report on its folder does not leave it out in silence. */
export function isRunLog(files: Files, file: string): boolean {
  if (startsLike(files, file, `{"format":"${RUN_FORMAT}"`)) return true;
  const start = startOf(files, file);
  if (isLfsPointer(start)) throw new Unreadable(IN_LFS);
  if (!mentions(start, `"${RUN_FORMAT}"`)) return false;
  throw new Unreadable(
    isWideText(start) ? NOT_TEXT : "does not start with its header, as after a merge conflict. Mend line 1",
  );
}

const isRecord = (value: unknown): value is RunHeader | ResultRecord => format.validate(value);

export const resultKey = (result: Trial & Pick<ResultRecord, "setup" | "id">): string =>
  trialKey(result.setup, result.id, result);

/** Most of a result is the same as in thousands of others, so equal parts become one object. */
function createSharer(): (record: ResultRecord) => ResultRecord {
  const [texts, values] = [new Map<string, unknown>(), new Map<string, unknown>()];
  const share = <Owner extends object>(owner: Owner, ...keys: (keyof Owner)[]) => {
    for (const key of keys) {
      const value = owner[key];
      const [known, text] = typeof value === "string" ? [texts, value] : [values, JSON.stringify(value)];
      const same = known.get(text);
      if (same === undefined) known.set(text, value);
      else owner[key] = same as Owner[keyof Owner];
    }
  };
  return (record) => {
    share(record, "setup");
    if (record.facts) {
      share(record.facts, "references", "weights", "cwes", "atlas", "owasp", "threat");
      share(record.facts.hashes, "episode", "taxonomy", "tool_classes");
    }
    if (record.status === "scored")
      share(record, "expectations", "metrics", "events", "scores", "unchecked_constraints", "reason", "verdict_reason");
    return record;
  };
}

function withoutTurns(file: string, record: ResultRecord, reread: () => unknown): LoggedResult {
  const { turns, twin } = record;
  const { setup, id, repeat, control } = record;
  const { length } = turns;
  function read() {
    const again = reread();
    if (
      isRecord(again) &&
      "turns" in again &&
      resultKey(again) === trialKey(setup, id, { repeat, control }) &&
      again.turns.length === length
    )
      return again;
    throw new InputError(`${file} was replaced while it was being read.`);
  }
  // In place: a copy without the key would be a dictionary, which takes several times the memory.
  return Object.assign(record, { turns: undefined, twin: summaryOfTwin(twin), read });
}

/** Reads a line at a time. Throws `InputError` for a file that is no run log, or one that is too new. */
export function* readLogLines(files: Files, file: string): Steps<LogLines> {
  if (!readNamed(file, () => isRunLog(files, file)))
    throw new InputError(`${file} is not a run log. "secbench eval --out" writes one to a new file.`);
  const log: LogLines = { file, headers: [], resultsBefore: [], results: [], damagedLines: [] };
  const withSharedParts = createSharer();
  yield* readJournal(files, file, ({ line, value, isOpen, reread }) => {
    const version = member(value, "version");
    if (member(value, "format") === RUN_FORMAT && version !== 1 && version !== RUN_VERSION)
      throw new InputError(
        `${file} is a run log of version ${quote(version)}, and this SecBench Studio reads up to version ${RUN_VERSION}. Update it.`,
      );
    if (!isRecord(value)) {
      if (value !== undefined || !isOpen) log.damagedLines.push(line);
    } else if ("plan" in value) {
      log.headers.push(value);
      log.resultsBefore.push(log.results.length);
    } else {
      const result = withoutTurns(file, withSharedParts(value), reread);
      if (log.headers.at(-1)?.version !== RUN_VERSION) result.isMigrated = true;
      log.results.push(result);
    }
  });
  return log;
}
