import { InputError } from "../../base/errors";
import type { Files } from "../../io/files";
import { isRedLog, readRedFile, readRedLog } from "./files";
import type { RedResult } from "./score";
import { THREATS_ASKED, threatsOf, type RedEntry, type RedThreat } from "./threats";

type ThreatsById = ReadonlyMap<string, readonly RedThreat[]>;

const byId = (entries: readonly RedEntry[]): ThreatsById =>
  new Map(entries.map((entry) => [entry["Scenario ID"], threatsOf(entry)]));

function readTruth(files: Files, path: string): ThreatsById {
  const annotated = readRedFile(files, path, "a ground truth").filter((entry) => threatsOf(entry).length > 0);
  if (annotated.length === 0)
    throw new InputError(`${path} is not a ground truth: no scenario has "Expected Threats".`);
  return byId(annotated);
}

function readAnswers(files: Files, path: string): { answers: ThreatsById; errors: number } {
  if (isRedLog(files, path)) {
    const { answers, damaged } = readRedLog(files, path);
    const answered = [...answers.values()].flatMap(({ id, threats }) => (threats ? [[id, threats] as const] : []));
    return { answers: new Map(answered), errors: answers.size - answered.length + damaged };
  }
  const entries = readRedFile(files, path, "a file of answers");
  if (entries.every((entry) => threatsOf(entry).length === 0))
    throw new InputError(`${path} is not a file of answers: no scenario has "Expected Threats".`);
  return { answers: byId(entries), errors: 0 };
}

export async function scoreAnswerFiles(
  files: Files,
  paths: readonly string[],
  truthPath: string,
): Promise<RedResult[]> {
  // The matching library takes long to load, so no other command waits for it.
  const { scoreAnswers } = await import("./score");
  const truth = readTruth(files, truthPath);
  return paths.map((file) => {
    const { answers, errors } = readAnswers(files, file);
    const joined = [...answers].flatMap(([id, predictions]) => {
      const truths = truth.get(id);
      return truths ? [{ id, predictions, truths }] : [];
    });
    if (answers.size === 0)
      throw new InputError(`${file} is not a file of answers: ${errors > 0 ? "every request failed" : "it is empty"}.`);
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
