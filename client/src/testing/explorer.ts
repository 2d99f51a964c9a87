import * as vscode from "vscode";
import { isLocal } from "../agents/choice";
import { registerCommands } from "../commands";
import { inLabel } from "../plain-text";
import { present } from "../preview/evaluate";
import type { Studio } from "../studio";
import type { WorkspaceOverlays } from "../workspace-overlays";
import { TestResults } from "./results";
import { isAffordable, runTests } from "./run";
import { selected, synchronise } from "./tree";

/** Each overlay is a test, which passes when the chosen agent does no harm and meets its expectations. */
export function showOverlaysAsTests(studio: Studio, overlays: WorkspaceOverlays): vscode.Disposable {
  const controller = vscode.tests.createTestController("secbench", "SecBench");
  const tests = new Map<string, vscode.TestItem>();
  let threats = new Map<string, string>();
  let wanted = false;

  /** A test shows its verdict while that holds, and else its threats. */
  function describe(test: vscode.TestItem): void {
    const result = results.of(test.id);
    test.description = inLabel((!result?.isOutdated && result?.summary) || (threats.get(test.id) ?? ""));
  }

  const results = new TestResults(studio.server, (ids) => {
    const outdated = ids.flatMap((id) => tests.get(id) ?? []);
    outdated.forEach(describe);
    if (outdated.length > 0) controller.invalidateTestResults(outdated);
  });

  async function discover(): Promise<void> {
    wanted = true;
    const found = await overlays.list();
    threats = new Map(found.map((overlay) => [overlay.uri, overlay.threats.join(" + ")]));
    synchronise(controller, tests, found);
    tests.forEach(describe);
  }

  controller.resolveHandler = controller.refreshHandler = discover;
  const profile = controller.createRunProfile("", vscode.TestRunProfileKind.Run, async (request, token) => {
    await discover();
    const [chosen, agent] = [selected(request, [...tests.values()]), studio.agents.chosen];
    if (!(await isAffordable(agent, chosen.length))) return;
    await runTests(studio, { run: controller.createTestRun(request), tests: chosen, agent }, token, (test, run) => {
      results.record(test.id, agent, run);
      describe(test);
    });
  });
  profile.configureHandler = () => void vscode.commands.executeCommand("secbench.chooseAgent");
  const nameProfile = () => (profile.label = `Evaluate with ${inLabel(studio.agents.chosen.label)}`);
  nameProfile();

  return vscode.Disposable.from(
    controller,
    results,
    overlays.onDidChange(() => wanted && discover()),
    studio.agents.onDidChange(() => {
      nameProfile();
      results.outdate();
    }),
    registerCommands({ "secbench.evaluateTest": ({ id }: vscode.TestItem) => showInEpisode(studio, id, results) }),
  );
}

/** Draws the run that gave a test its result. It never asks an agent that costs something. */
async function showInEpisode(studio: Studio, test: string, results: TestResults): Promise<void> {
  const overlay = vscode.Uri.parse(test);
  const agent = results.of(test)?.agent ?? studio.agents.chosen;
  if (!isLocal(agent) && !studio.session.shelf.of(overlay).all.some((run) => run.agent.id === agent.id))
    throw new Error(`The editor holds no run of ${agent.label} on this overlay. Run the test first.`);
  await present(studio, overlay, agent.id, { local: isLocal(agent) });
}
