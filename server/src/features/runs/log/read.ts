import { InputError } from "../../../base/errors";
import { member } from "../../../json/value";
import { quote } from "../../../base/wording";
import {
  RUN_FORMAT,
  RUN_VERSION,
  runKey,
  trialKey,
  trialsOf,
  type RecordedResult,
  type RecordedRun,
  type ResultRecord,
  type RunHeader,
} from "./records";
import { format } from "./schema.generated";
import { readNamed, type Files } from "../../../io/files";
import type { Steps } from "../../../base/steps";
import { readJournal, startsLike } from "../../../io/journal/read";

export interface RunLog {
  /** One for each agent, disclosure and shard that was written to the file. */
  runs: RecordedRun[];
  /** Lines that cannot be read. Their results count as unfinished. A last line that was cut short is not among them. */
  damagedLines: number[];
  /** The latest result of every trial in the file by `trialKey`, also those that no plan asks for any more. */
  results: ReadonlyMap<string, RecordedResult>;
}

const isRecord = (value: unknown): value is RunHeader | ResultRecord => format.validate(value);

function requireRunLog(files: Files, file: string): void {
  const isLog = readNamed(file, () => startsLike(files, file, `{"format":"${RUN_FORMAT}"`));
  if (!isLog) throw new InputError(`${file} is not a run log. "secbench eval --out" writes one to a new file.`);
}

const keyOf = (record: ResultRecord) => trialKey(record.setup, record.id, record);

function withoutTurns(file: string, record: ResultRecord, reread: () => unknown): RecordedResult {
  const { turns, ...summary } = record;
  const [key, length] = [keyOf(record), turns.length];
  function readTurns() {
    const again = reread();
    if (isRecord(again) && "turns" in again && keyOf(again) === key && again.turns.length === length)
      return again.turns;
    throw new InputError(`${file} was replaced while it was being read.`);
  }
  return { ...summary, readTurns };
}

function runOf(file: string, header: RunHeader, results: RunLog["results"]): RecordedRun {
  const trials = trialsOf(header);
  const found = header.plan.flatMap(({ id, name }) =>
    trials.flatMap((trial) => {
      const result = results.get(trialKey(header.setup, id, trial));
      // The overlay may have been renamed since it was played.
      return !result ? [] : result.overlay === name ? [result] : [{ ...result, overlay: name }];
    }),
  );
  return { file, header, results: found, unfinished: header.plan.length * trials.length - found.length };
}

/** Reads a run log a line at a time, and keeps all but the turns. Throws `InputError` for what is none, or too new. */
export function* readRunLog(files: Files, file: string): Steps<RunLog> {
  requireRunLog(files, file);
  const headers = new Map<string, RunHeader>();
  const results = new Map<string, RecordedResult>();
  const damagedLines: number[] = [];

  yield* readJournal(files, file, ({ line, value, isOpen, reread }) => {
    const version = member(value, "version");
    if (member(value, "format") === RUN_FORMAT && version !== RUN_VERSION)
      throw new InputError(
        `${file} is a run log of version ${quote(version)}, and this SecBench Studio reads version ${RUN_VERSION}. Update it.`,
      );
    if (!isRecord(value)) {
      if (value !== undefined || !isOpen) damagedLines.push(line);
    } else if ("format" in value) {
      headers.set(runKey(value), value);
    } else {
      results.set(keyOf(value), withoutTurns(file, value, reread));
    }
  });
  return { runs: Array.from(headers.values(), (header) => runOf(file, header, results)), damagedLines, results };
}
