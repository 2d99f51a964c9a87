import { resolve } from "node:path";
import { benchmarkModel, runBatch, type Batch, type BatchOptions, type BenchmarkModel } from "../../agents/model-batch";
import { InputError, messageOf } from "../../base/errors";
import { sample } from "../../base/random";
import { quote } from "../../base/wording";
import type { Files } from "../../io/files";
import { openJournal } from "../../io/journal";
import { canonicalHash, sameJson } from "../../json/canonical";
import type { Workspace } from "../../project/workspace";
import { AgentError, type OnWait } from "../../simulation/agent";
import type { RedAnswer } from "./answer-schema.generated";
import { isOpenTo, isRedLog, readRedFile, readRedLog, RED_LOG, type RedLog } from "./files";
import { readThreats, threatPrompt } from "./prompt";
import { buildScenarios } from "./scenarios";
import type { RedThreat } from "./threats";

/** The paper's. */
const TEMPERATURE = 0.7;

export interface RedRunOptions extends BatchOptions {
  scenarios?: string;
  sample?: number;
  seed: number;
}

/** Only the description is sent: the file may be the ground truth. */
function questionsFor(files: Files, { scenarios: path, sample: size = Infinity, seed }: RedRunOptions) {
  const scenarios = path === undefined ? buildScenarios() : readRedFile(files, path, "a file of scenarios");
  if (scenarios.length === 0) throw new InputError(`${path ?? ""} holds no scenario.`);
  const questions = scenarios.map(({ "Scenario ID": id, "Scenario Description": description }) => {
    if (!description?.trim()) throw new InputError(`${path ?? ""}: ${quote(id)} has no "Scenario Description".`);
    const messages = threatPrompt(description);
    return { id, messages, prompt: canonicalHash(messages) };
  });
  return sample(questions, size, seed, ({ id }) => id);
}

function resumableLog(files: Files, out: string, { settings }: BenchmarkModel): RedLog {
  if (!isRedLog(files, out)) throw new InputError(`${out} was not written by "secbench red run". Name a new file.`);
  const log = readRedLog(files, out);
  if (!isOpenTo(log, settings))
    throw new InputError(`${out} holds the answers of another model, or of other settings. Name a new file.`);
  return log;
}

/** Asks about each scenario that `out` has no answer to, and adds every reply to it as it comes. */
export async function runRed(
  workspace: Workspace,
  folder: string,
  options: RedRunOptions,
): Promise<Batch<RedThreat[]>> {
  const { agent, out } = options;
  const questions = questionsFor(workspace.files, options);
  const model = await benchmarkModel(workspace, folder, agent, { temperature: TEMPERATURE });
  const journal = await openJournal(resolve(out), () => resumableLog(workspace.files, out, model));

  async function answer({ id, messages, prompt }: (typeof questions)[number], onWait: OnWait): Promise<RedThreat[]> {
    const record: RedAnswer = { id, prompt };
    try {
      const { text, usage, seconds, isTruncated } = await model.complete(messages, onWait);
      Object.assign(record, { raw: text, usage, seconds });
      if (isTruncated) throw new AgentError("The reply was cut off at the token limit.");
      return (record.threats = readThreats(text));
    } catch (error) {
      record.error = messageOf(error);
      throw error;
    } finally {
      journal.append(record);
    }
  }

  try {
    const { settings, answers } = journal.kept;
    if (!sameJson(settings, model.settings)) journal.append({ format: RED_LOG, agent, settings: model.settings });
    const open = questions.filter(({ id, prompt }) => !answers.get(id)?.threats || answers.get(id)?.prompt !== prompt);
    return { ...(await runBatch(open, "scenarios", answer, options)), kept: questions.length - open.length };
  } finally {
    await journal.close();
  }
}
