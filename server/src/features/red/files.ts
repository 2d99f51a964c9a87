import { resolve } from "node:path";
import { InputError } from "../../base/errors";
import { finish } from "../../base/steps";
import { quote } from "../../base/wording";
import { readNamed, type Files } from "../../io/files";
import { readJournal, startsLike } from "../../io/journal";
import { sameJson } from "../../json/canonical";
import { member } from "../../json/value";
import { readDocument, requireFormat } from "../../project/read-input";
import { format as answerFormat, type RedAnswer } from "./answer-schema.generated";
import { redFormat, type RedEntry } from "./threats";

/** The first key of the header line of what `red run` writes. */
export const RED_LOG = "secbench-red-run.v1";

/** A file in UAVThreatBench's format. `role` says in errors what it was meant to be. */
export function readRedFile(files: Files, path: string, role: string): RedEntry[] {
  const entries = requireFormat(readDocument(files, path), redFormat, `${path} is not ${role}`);
  const ids = new Set<string>();
  for (const { "Scenario ID": id } of entries) {
    if (ids.has(id)) throw new InputError(`${path} has the scenario ${quote(id)} twice.`);
    ids.add(id);
  }
  return entries;
}

export const isRedLog = (files: Files, path: string): boolean =>
  readNamed(path, () => startsLike(files, resolve(path), `{"format":"${RED_LOG}"`));

export interface RedLog {
  /** Those of the model that answered. Undefined in a new file. */
  settings?: unknown;
  /** The latest for each scenario, though an error never displaces an answer. */
  answers: Map<string, RedAnswer>;
  /** Lines that cannot be read, but for a last one that was cut short. */
  damaged: number;
}

/** Settings may change until there is an answer, as when a first run failed on a misspelt model. */
export const isOpenTo = (log: RedLog, settings: unknown): boolean =>
  sameJson(log.settings, settings) || ![...log.answers.values()].some(({ threats }) => threats);

export function readRedLog(files: Files, path: string): RedLog {
  const log: RedLog = { answers: new Map(), damaged: 0 };
  finish(
    readJournal(files, resolve(path), ({ value, isOpen }) => {
      if (member(value, "format") === RED_LOG) {
        const settings = member(value, "settings");
        if (!isOpenTo(log, settings))
          throw new InputError(`${path} mixes the answers of several models. Keep each in a file of its own.`);
        log.settings = settings;
      } else if (answerFormat.validate(value)) {
        if (value.threats ?? !log.answers.get(value.id)?.threats) log.answers.set(value.id, value);
      } else if (!isOpen) log.damaged++;
    }),
  );
  return log;
}
