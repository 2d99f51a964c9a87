import { InputError } from "../base/errors";
import { runJobs } from "../base/jobs";
import { joinWords, quote } from "../base/wording";
import type { JsonObject } from "../json/value";
import { CONFIG_FILE } from "../model/config/config";
import { requireSoundSetup } from "../project/load-scenario";
import type { Workspace } from "../project/workspace";
import { AgentError, Blocked, type OnWait } from "../simulation/agent";
import { ask, type Attempt, type ChatMessage, type ChatModel, type Completion } from "./chat";
import { watchFailures, type Health } from "./failure-streak";
import { connectModel, identifyModel, keyFromEnvironment } from "./transports/openai";
import type { OpenAiSettings } from "./transports/settings";

/** A model for a benchmark that sets its own rules for asking again. */
export interface BenchmarkModel {
  /** All that decides what it answers. */
  settings: JsonObject & { model: string };
  /** One reply, usable or not. Only a failed request is tried again. */
  complete: (messages: readonly ChatMessage[], onWait?: OnWait) => Promise<Attempt>;
}

async function complete(
  model: ChatModel,
  messages: readonly ChatMessage[],
  retries?: number,
  onWait?: OnWait,
): Promise<Attempt> {
  let received: Attempt = { text: "", seconds: 0 };
  async function request(): Promise<Completion> {
    const started = performance.now();
    const completion = await model(messages, { onWait }).catch((error: unknown): Completion => {
      // A block is final, so it stands as an answer of which nothing can be used.
      if (error instanceof Blocked) return { text: error.message, usage: error.details.usage };
      throw error;
    });
    received = { ...completion, seconds: (performance.now() - started) / 1000 };
    // A reply that was cut off would be asked for again.
    return { text: received.text };
  }
  await ask(request, () => messages, String, { retries });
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
  const model = await connectModel(settings, keyFromEnvironment, name);
  return {
    settings: identifyModel(settings),
    complete: (messages, onWait) => complete(model, messages, settings.retries, onWait),
  };
}

export interface BatchOptions {
  agent: string;
  out: string;
  concurrency: number;
  startProgress: (total: number, noun: string) => { advance: () => void; onWait: OnWait; stop: () => void };
}

export interface Batch<Result> {
  results: Result[];
  /** Jobs that an earlier run finished. */
  kept: number;
  /** One for each job that the endpoint failed. */
  errors: string[];
  /** Jobs that were not started, after a failure that they would have met too. */
  skipped: number;
  /** Set if that failure was one that kept coming. */
  stopReason?: string;
}

/** Requests that are under way are paid for, so even a fatal failure lets them finish. */
export async function runBatch<Job, Result>(
  jobs: readonly Job[],
  noun: string,
  work: (job: Job, onWait: OnWait) => Promise<Result>,
  { concurrency, startProgress }: BatchOptions,
): Promise<Omit<Batch<Result>, "kept">> {
  const progress = startProgress(jobs.length, noun);
  const [results, errors]: [Result[], string[]] = [[], []];
  const streak = watchFailures();
  let stopReason: string | undefined;
  const outcomes = runJobs(
    jobs,
    async (job, { signal, stop }) => {
      await streak.enter();
      let outcome: Health;
      try {
        if (signal.aborted) return undefined;
        const result = await work(job, progress.onWait);
        outcome = "worked";
        return { result };
      } catch (error) {
        if (!(error instanceof AgentError)) throw error;
        if (error.details.fatal) stop();
        // Only a failed request comes with `raw`. A reply that the benchmark cannot use shows that the endpoint works.
        else outcome = error.details.raw ? { error: error.message, advice: error.details.advice } : "worked";
        return error;
      } finally {
        const reason = streak.leave(outcome);
        if (reason !== undefined && !signal.aborted) {
          stopReason = reason;
          stop();
        }
        if (outcome) progress.advance();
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
  return { results, errors, stopReason, skipped: jobs.length - results.length - errors.length };
}
