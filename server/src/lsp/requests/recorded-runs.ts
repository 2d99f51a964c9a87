import { agentLabel } from "../../agents/built-in";
import { InputError } from "../../base/errors";
import { finishInSlices } from "../../base/steps";
import { readRunLog, reopenResult, resultKey, type Evaluation, type LoggedResult } from "../../features/runs";
import { verdictLabel } from "../../simulation/verdict";
import type { Handler, RequestContext } from "./handler";
import { describeRun } from "./preview";

async function resultsIn(log: string, { session, signal }: RequestContext) {
  const { runs } = await finishInSlices(readRunLog(session.workspace, session.fileOf(log)), signal);
  return runs.flatMap((recorded) => recorded.results.map((result) => ({ key: resultKey(result), recorded, result })));
}

function trialLabel({ header }: Evaluation, { repeat, control }: LoggedResult): string {
  return [agentLabel(header.agent.name), header.repeat > 1 && `repeat ${repeat}`, control && "control"]
    .filter(Boolean)
    .join(", ");
}

export const recordedRuns: Handler<"secbench/recordedRuns"> = async ({ log }, context) =>
  (await resultsIn(log, context)).map(({ key, recorded, result }) => ({
    key,
    overlay: result.overlay,
    agent: trialLabel(recorded, result),
    ...(result.status === "scored" && {
      verdict: result.verdict === undefined ? undefined : verdictLabel(result),
      outcome: result.outcome,
      total: result.scores.total,
    }),
    ...("error" in result && { error: result.error }),
  }));

export const reopenRun: Handler<"secbench/reopenRun"> = async ({ log, key }, context) => {
  const { session } = context;
  const found = (await resultsIn(log, context)).find((each) => each.key === key);
  if (!found) throw new InputError("The log no longer holds this run.");
  const { recorded, result } = found;
  const reopened = await reopenResult(session.workspace, recorded, result);
  if ("refusal" in reopened) throw new InputError(reopened.refusal);
  const agent = { id: `${log} ${key}`, label: `${trialLabel(recorded, result)} (from a log)` };
  return {
    overlay: session.uriOf(reopened.loaded.source.file),
    run: {
      ...describeRun(reopened.loaded, agent, reopened.disclosure, reopened.run),
      isControl: result.control,
    },
  };
};
