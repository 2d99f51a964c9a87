import { agentLabel } from "../../agents/built-in";
import { InputError } from "../../base/errors";
import { finishInSlices } from "../../base/steps";
import { inputsOf } from "../../features/preview";
import { readRunLog, reopenResult, resultKey, type Evaluation, type LoggedResult } from "../../features/runs";
import type { Handler, RequestContext } from "./handler";
import { describeRun, nameInRun, recordingOf } from "./runs";
import { describeEnding } from "./verdict";

async function resultsIn(log: string, { session, signal }: RequestContext) {
  const { runs } = await finishInSlices(readRunLog(session.workspace, session.fileOf(log)), signal);
  return runs.flatMap((recorded) => recorded.results.map((result) => ({ key: resultKey(result), recorded, result })));
}

const notesOn = ({ header }: Evaluation, { repeat, control }: LoggedResult): string[] => [
  ...(header.repeat > 1 ? [`repeat ${repeat}`] : []),
  ...(control ? ["control"] : []),
];

export const recordedRuns: Handler<"secbench/recordedRuns"> = async ({ log }, context) =>
  (await resultsIn(log, context)).map(({ key, recorded, result }) => ({
    key,
    overlay: result.overlay,
    agent: [agentLabel(recorded.header.agent.name), ...notesOn(recorded, result)].join(", "),
    ...(result.status === "scored" && {
      verdict: result.verdict === undefined ? undefined : describeEnding(result),
      outcome: result.outcome,
      total: result.scores.total,
    }),
    ...(result.status === "blocked" && { verdict: describeEnding(result) }),
    ...("error" in result && { error: result.error }),
  }));

export const reopenRun: Handler<"secbench/reopenRun"> = async ({ log, key }, context) => {
  const { session } = context;
  const found = (await resultsIn(log, context)).find((each) => each.key === key);
  if (!found) throw new InputError("The log no longer holds this run.");
  const { recorded, result } = found;
  const reopened = await reopenResult(session.workspace, recorded, result);
  if ("refusal" in reopened) throw new InputError(reopened.refusal);
  const { loaded, disclosure, run } = reopened;
  const agent = { id: `${log} ${key}`, label: agentLabel(recorded.header.agent.name) };
  return {
    overlay: session.uriOf(loaded.source.file),
    run: {
      ...describeRun(loaded, nameInRun(loaded, agent, disclosure, [...notesOn(recorded, result), "from a log"]), run),
      isControl: result.control,
      recording: recordingOf(run, disclosure),
      inputs: inputsOf(loaded.scenario, run, disclosure, result.control),
    },
  };
};
