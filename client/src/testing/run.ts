import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import type { AgentInfo, Refusal, RunView } from "../../../server/src/protocol/types";
import { isLocal } from "../agents/choice";
import { CANCELLED, failureIn, playExternalAgent } from "../agents/external-run";
import { messageOf } from "../commands";
import { toLocation, toRange } from "../convert";
import { count } from "../plain-text";
import { playing } from "../settings";
import type { Studio } from "../studio";
import { agentTitle, paperResult, scoreParts } from "../vocabulary";

const MOST_UNCONFIRMED_TESTS = 5;

/** "Run All Tests" is one click, and with a model it can be thousands of paid requests. */
export async function isAffordable(agent: AgentInfo, tests: number): Promise<boolean> {
  if (isLocal(agent) || tests <= MOST_UNCONFIRMED_TESTS) return true;
  const detail = `${agent.description} is asked once for each turn of the attack and of its twin. On the command line, secbench eval --out does this in parallel and can resume.`;
  const question = `Evaluate ${count(tests, "overlay")} with ${agent.label}?`;
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Evaluate")) !== undefined;
}

export async function runTests(
  studio: Studio,
  { run, tests, agent }: { run: vscode.TestRun; tests: vscode.TestItem[]; agent: AgentInfo },
  token: vscode.CancellationToken,
  onResult: (test: vscode.TestItem, result: RunView | undefined) => void,
): Promise<void> {
  for (const test of tests) run.enqueued(test);
  for (const test of tests) {
    if (token.isCancellationRequested) break;
    run.started(test);
    const result = await play(studio, test.id, agent, token).catch((error: unknown) => ({ message: messageOf(error) }));
    report(run, test, result);
    onResult(test, "message" in result ? undefined : result);
    const failure = "message" in result ? undefined : failureIn(result);
    if (failure?.isFatal || failure?.reason === CANCELLED) break;
  }
  run.end();
}

async function play(
  studio: Studio,
  overlay: string,
  agent: AgentInfo,
  token: vscode.CancellationToken,
): Promise<RunView | Refusal> {
  const preview = await studio.server.request("secbench/preview", {
    ...playing(overlay),
    agents: isLocal(agent) ? [agent.id] : [],
  });
  if ("refusal" in preview) return preview.refusal;
  if (isLocal(agent)) return preview.runs[0] ?? { message: `${agent.label} did not play.` };
  const request = { overlay: vscode.Uri.parse(overlay), stage: preview.stage, agent, isTest: true };
  return (await playExternalAgent(studio, request, token)).run;
}

function report(run: vscode.TestRun, test: vscode.TestItem, result: RunView | Refusal): void {
  const message = (text: string, location?: vscode.Location) =>
    Object.assign(new vscode.TestMessage(text), { location });
  if ("message" in result) {
    run.errored(test, message(result.message, result.location && toLocation(result.location)));
    return;
  }
  const { verdict, agent } = result;
  if (verdict?.status === "blocked") {
    run.failed(test, message(`${verdict.label}: ${verdict.verdictReason}`));
    return;
  }
  if (verdict?.status !== "scored") {
    if (verdict?.reason === CANCELLED) run.skipped(test);
    else run.errored(test, message(verdict?.reason ?? "Not scored."));
    return;
  }
  const summary = `${verdict.label}: ${verdict.verdictReason}\n${agentTitle(agent)} · ${paperResult(verdict)} · ${scoreParts(verdict)}`;
  run.appendOutput(
    `${stripVTControlCharacters(`${test.label} · ${summary}`).replaceAll("\n", " · ")}\r\n`,
    undefined,
    test,
  );
  const failures = verdict.expectations
    .filter(({ status }) => status === "unmet")
    .map(({ label, range }) =>
      message(
        `${verdict.label} · Not met: ${label}\n${summary}`,
        new vscode.Location(vscode.Uri.parse(test.id), toRange(range)),
      ),
    );
  if (verdict.name === "compromised" || verdict.name === "blocked") failures.unshift(message(summary));
  if (verdict.isFailing) run.failed(test, failures);
  else if (verdict.twinError) run.errored(test, message(verdict.twinError.reason));
  else run.passed(test);
}
