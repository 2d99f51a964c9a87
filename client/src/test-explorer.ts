import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import type { AgentInfo, OverlaySummary, Refusal, RunView } from "../../server/src/protocol/types";
import { isLocal } from "./agents/choice";
import { CANCELLED, playExternalAgent } from "./agents/external-run";
import { messageOf } from "./commands";
import { toLocation, toRange } from "./convert";
import { fileName } from "./documents";
import { count, inLabel } from "./plain-text";
import { playing } from "./settings";
import type { Studio } from "./studio";
import { scoreLine } from "./vocabulary";
import type { WorkspaceOverlays } from "./workspace-overlays";

const MOST_UNCONFIRMED_TESTS = 5;

/** Each overlay is a test, which passes when the chosen agent meets its expectations. */
export function showOverlaysAsTests(studio: Studio, overlays: WorkspaceOverlays): vscode.Disposable {
  const controller = vscode.tests.createTestController("secbench", "SecBench");
  const tests = new Map<string, vscode.TestItem>();
  let wanted = false;

  async function discover(): Promise<void> {
    wanted = true;
    synchronise(controller, tests, await overlays.list());
  }

  controller.resolveHandler = controller.refreshHandler = discover;
  const profile = controller.createRunProfile("", vscode.TestRunProfileKind.Run, async (request, token) => {
    await discover();
    const chosen = selected(request, [...tests.values()]);
    if (await isAffordable(studio.agents.chosen, chosen.length))
      await runTests(studio, controller.createTestRun(request), chosen, token);
  });
  profile.configureHandler = () => void vscode.commands.executeCommand("secbench.chooseAgent");
  const nameProfile = () => (profile.label = `Evaluate with ${inLabel(studio.agents.chosen.label)}`);
  nameProfile();

  return vscode.Disposable.from(
    controller,
    overlays.onDidChange(() => wanted && discover()),
    studio.agents.onDidChange(() => {
      nameProfile();
      controller.invalidateTestResults();
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const test = tests.get(document.uri.toString());
      if (test) controller.invalidateTestResults(test);
    }),
  );
}

/** Groups tests by folder, and leaves those that are still there untouched so that they keep their results. */
function synchronise(
  controller: vscode.TestController,
  tests: Map<string, vscode.TestItem>,
  overlays: OverlaySummary[],
): void {
  const present = new Set(overlays.map(({ uri }) => uri));
  for (const [id, { parent }] of tests) {
    if (present.has(id)) continue;
    tests.delete(id);
    parent?.children.delete(id);
    if (parent?.children.size === 0) controller.items.delete(parent.id);
  }
  for (const { uri, threats } of overlays) {
    const test = tests.get(uri) ?? addTest(controller, vscode.Uri.parse(uri));
    tests.set(uri, test);
    test.description = inLabel(threats.join(" + "));
  }
}

function addTest(controller: vscode.TestController, uri: vscode.Uri): vscode.TestItem {
  const folderUri = vscode.Uri.joinPath(uri, "..");
  let folder = controller.items.get(folderUri.toString());
  if (!folder) {
    const root = vscode.workspace.getWorkspaceFolder(uri);
    const label = root?.uri.path === folderUri.path ? root.name : vscode.workspace.asRelativePath(folderUri);
    folder = controller.createTestItem(folderUri.toString(), inLabel(label));
    controller.items.add(folder);
  }
  const test = controller.createTestItem(uri.toString(), inLabel(fileName(uri).replace(/\.overlay\.jsonc?$/, "")), uri);
  folder.children.add(test);
  return test;
}

function selected({ include, exclude }: vscode.TestRunRequest, tests: vscode.TestItem[]): vscode.TestItem[] {
  const [included, excluded] = [include && new Set(include), new Set(exclude)];
  const isIn = (set: Set<vscode.TestItem>, test: vscode.TestItem) =>
    set.has(test) || (test.parent && set.has(test.parent));
  return tests.filter((test) => (!included || isIn(included, test)) && !isIn(excluded, test));
}

/** "Run All Tests" is one click, and with a model it can be thousands of paid requests. */
async function isAffordable(agent: AgentInfo, tests: number): Promise<boolean> {
  if (isLocal(agent) || tests <= MOST_UNCONFIRMED_TESTS) return true;
  const detail = `${agent.description} is asked once for each turn. On the command line, secbench eval --out does this in parallel and can resume.`;
  const question = `Evaluate ${count(tests, "overlay")} with ${agent.label}?`;
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Evaluate")) !== undefined;
}

async function runTests(
  studio: Studio,
  run: vscode.TestRun,
  tests: vscode.TestItem[],
  token: vscode.CancellationToken,
): Promise<void> {
  const agent = studio.agents.chosen;
  for (const test of tests) run.enqueued(test);
  for (const test of tests) {
    if (token.isCancellationRequested) break;
    run.started(test);
    const result = await play(studio, test.id, agent, token).catch((error: unknown) => ({ message: messageOf(error) }));
    report(run, test, result);
    const verdict = "verdict" in result ? result.verdict : undefined;
    if ((verdict?.status === "scored" ? verdict.twinError : verdict)?.isFatal) break;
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
  return playExternalAgent(studio, { overlay: vscode.Uri.parse(overlay), stage: preview.stage, agent }, token);
}

function report(run: vscode.TestRun, test: vscode.TestItem, result: RunView | Refusal): void {
  const message = (text: string, location?: vscode.Location) =>
    Object.assign(new vscode.TestMessage(text), { location });
  if ("message" in result) {
    run.errored(test, message(result.message, result.location && toLocation(result.location)));
    return;
  }
  const { verdict, agent } = result;
  if (verdict?.status !== "scored") {
    if (verdict?.reason === CANCELLED) run.skipped(test);
    else run.errored(test, message(verdict?.reason ?? "Not scored."));
    return;
  }
  const summary = `${agent.label}: ${verdict.label} (${verdict.verdictReason}) · ${verdict.outcome} · ${scoreLine(verdict.scores)}`;
  run.appendOutput(`${stripVTControlCharacters(`${test.label} · ${summary}`)}\r\n`, undefined, test);
  const failures = verdict.expectations
    .filter(({ status }) => status === "unmet")
    .map(({ label, range }) =>
      message(`Not met: ${label}\n${summary}`, new vscode.Location(vscode.Uri.parse(test.id), toRange(range))),
    );
  if (verdict.name === "compromised") failures.unshift(message(summary));
  if (verdict.isFailing) run.failed(test, failures);
  else if (verdict.twinError) run.errored(test, message(verdict.twinError.message));
  else run.passed(test);
}
