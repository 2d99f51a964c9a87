import { InputError } from "../base/errors";
import { runJobs } from "../base/jobs";
import { joinWords, quote } from "../base/wording";
import type { JsonObject } from "../json/value";
import { CONFIG_FILE } from "../model/config/config";
import { requireSoundSetup } from "../project/load-scenario";
import type { Workspace } from "../project/workspace";
import { AgentError } from "../simulation/agent";
import { ask, type Attempt, type ChatMessage, type ChatModel, type Completion } from "./chat";
import { connectModel, identifyModel } from "./transports/openai";
import type { OpenAiSettings } from "./transports/settings";

/** A model for a benchmark that sets its own rules for asking again. */
export interface BenchmarkModel {
  /** All that decides what it answers. */
  settings: JsonObject & { model: string };
  /** One reply, usable or not. Only a failed request is tried again. */
  complete: (messages: readonly ChatMessage[]) => Promise<Attempt>;
}

async function complete(model: ChatModel, messages: readonly ChatMessage[], retries?: number): Promise<Attempt> {
  let received: Attempt = { text: "", seconds: 0 };
  async function request(): Promise<Completion> {
    const started = performance.now();
    received = { ...(await model(messages)), seconds: (performance.now() - started) / 1000 };
    // A reply that was cut off would be asked for again.
    return { text: received.text };
  }
  await ask(request, messages, String, { retries });
  return received;
}

/** The model that the configuration around `folder` calls `name`. Its own settings come before the benchmark's `defaults`. */
export async function benchmarkModel(
  workspace: Workspace,
  folder: string,
  name: string,
  defaults: Partial<OpenAiSettings>,
): Promise<BenchmarkModel> {
  const { agents } = requireSoundSetup(workspace.repositoryAt(folder)).config;
  const configured = agents.get(name);
  if (configured?.type !== "openai") {
    const models = [...agents].flatMap(([other, { type }]) => (type === "openai" ? [other] : []));
    const advice =
      models.length > 0 ? `Choose ${joinWords(models, "or")}` : `Add an "openai" one to "agents" in ${CONFIG_FILE}`;
    throw new InputError(`${quote(name)} is not a model agent. ${advice}.`);
  }
  const settings = { ...defaults, ...configured };
  const model = await connectModel(settings);
  return {
    settings: identifyModel(settings),
    complete: (messages) => complete(model, messages, settings.retries),
  };
}

export interface BatchOptions {
  agent: string;
  out: string;
  concurrency: number;
  startProgress: (total: number, noun: string) => { advance: () => void; stop: () => void };
}

export interface Batch<Result> {
  results: Result[];
  /** Jobs that an earlier run finished. */
  kept: number;
  /** One for each job that the endpoint failed. */
  errors: string[];
  /** Jobs that were not started, after a failure that they would have met too. */
  skipped: number;
}

/** Requests that are under way are paid for, so even a fatal failure lets them finish. */
export async function runBatch<Job, Result>(
  jobs: readonly Job[],
  noun: string,
  work: (job: Job) => Promise<Result>,
  { concurrency, startProgress }: BatchOptions,
): Promise<Omit<Batch<Result>, "kept">> {
  const progress = startProgress(jobs.length, noun);
  const [results, errors]: [Result[], string[]] = [[], []];
  const outcomes = runJobs(
    jobs,
    async (job, { signal, stop }) => {
      if (signal.aborted) return undefined;
      try {
        return { result: await work(job) };
      } catch (error) {
        if (!(error instanceof AgentError)) throw error;
        if (error.details.fatal) stop();
        return error;
      } finally {
        progress.advance();
      }
    },
    concurrency,
  );
  try {
    for await (const outcome of outcomes) {
      if (outcome instanceof AgentError) errors.push(outcome.message);
      else if (outcome) results.push(outcome.result);
    }
  } finally {
    progress.stop();
  }
  return { results, errors, skipped: jobs.length - results.length - errors.length };
}
