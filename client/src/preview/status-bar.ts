import * as vscode from "vscode";
import { sameUri } from "../documents";
import { inLabel, shorten } from "../plain-text";
import { scoreLine } from "../vocabulary";
import { showsEpisode } from "./formatted-episode";
import { headlineOf } from "./headline";
import { verdictHover } from "./hovers";
import type { PreviewSession } from "./session";
import { shownRun, type PreviewState } from "./state";

const AGENT_LENGTH = 30;
const REASON_LENGTH = 70;

const isInSight = ({ overlay, stage }: PreviewState): boolean =>
  vscode.window.visibleTextEditors.some(
    ({ document: { uri } }) => sameUri(uri, overlay) || (stage && showsEpisode(stage, uri)),
  );

function createItem(id: string, name: string, priority: number): vscode.StatusBarItem {
  return Object.assign(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority), { name });
}

/** The editor cuts a long item short, so the reason has one of its own. */
export function showInStatusBar(session: PreviewSession): vscode.Disposable {
  const verdict = createItem("secbench.verdict", "SecBench Verdict", -1);
  const why = createItem("secbench.reason", "SecBench Reason", -2);

  function update(): void {
    const { state } = session;
    if (!state || !isInSight(state)) {
      verdict.hide();
      why.hide();
      return;
    }
    const { icon, title, reason, scores } = headlineOf(state);
    const agent = shorten(shownRun(state)?.agent.label ?? "SecBench", AGENT_LENGTH);
    verdict.text = `$(${icon}) ${inLabel(`${agent}: ${title}`)}${scores ? ` · ${scoreLine(scores)}` : ""}`;
    why.text = inLabel(shorten(reason, REASON_LENGTH));
    for (const item of [verdict, why]) {
      item.tooltip = verdictHover(state);
      item.command = state.refusal ? "workbench.actions.view.problems" : "secbench.showTimeline";
      item.show();
    }
  }

  return vscode.Disposable.from(
    verdict,
    why,
    session.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
  );
}
