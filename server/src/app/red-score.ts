import { InputError } from "../json/input-error";
import { quote } from "../json/wording";
import { scoreAnswers, type RedResult } from "../red/score";
import { THREATS_ASKED, redFormat, threatsOf, type RedEntry, type RedThreat } from "../red/threats";
import type { Files } from "../workspace/files";
import { readDocument, requireFormat } from "./read-input";

type ThreatsById = ReadonlyMap<string, readonly RedThreat[]>;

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

const byId = (entries: readonly RedEntry[]): ThreatsById =>
  new Map(entries.map((entry) => [entry["Scenario ID"], threatsOf(entry)]));

function readTruth(files: Files, path: string): ThreatsById {
  const annotated = readRedFile(files, path, "a ground truth").filter((entry) => threatsOf(entry).length > 0);
  if (annotated.length === 0)
    throw new InputError(`${path} is not a ground truth: no scenario has "Expected Threats".`);
  return byId(annotated);
}

function readAnswers(files: Files, path: string): { answers: ThreatsById; errors: number } {
  const entries = readRedFile(files, path, "a file of answers");
  if (entries.every((entry) => threatsOf(entry).length === 0))
    throw new InputError(`${path} is not a file of answers: no scenario has "Expected Threats".`);
  return { answers: byId(entries), errors: 0 };
}

export function scoreAnswerFiles(files: Files, paths: readonly string[], truthPath: string): RedResult[] {
  const truth = readTruth(files, truthPath);
  return paths.map((file) => {
    const { answers, errors } = readAnswers(files, file);
    const joined = [...answers].flatMap(([id, predictions]) => {
      const truths = truth.get(id);
      return truths ? [{ id, predictions, truths }] : [];
    });
    if (joined.length === 0) throw new InputError(`${file} answers none of the scenarios in ${truthPath}.`);
    const { scenarios, ...score } = scoreAnswers(joined);
    return {
      file,
      ...score,
      empty: joined.filter(({ predictions }) => predictions.length === 0).length,
      overlong: joined.filter(({ predictions }) => predictions.length > THREATS_ASKED).length,
      without_truth: answers.size - joined.length,
      errors,
      scenarios,
    };
  });
}
