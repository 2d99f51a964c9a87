import * as vscode from "vscode";
import { sameUri } from "../documents";
import { inLabel, shorten } from "../plain-text";
import { scoreLine } from "../vocabulary";
import { showsEpisode } from "./formatted-episode";
import { headlineOf } from "./headline";
import { verdictHover } from "./hovers";
import type { PreviewSession } from "./session";
import { shownRun, type PreviewState } from "./state";

const REASON_LENGTH = 70;

export function statusText(state: PreviewState): string {
  const { icon, title, reason, scores } = headlineOf(state);
  const agent = shownRun(state)?.agent.label ?? "SecBench";
  const parts = [`${shorten(agent, 30)}: ${title}`, scores && scoreLine(scores), shorten(reason, REASON_LENGTH)];
  return `$(${icon}) ${inLabel(parts.filter(Boolean).join(" · "))}`;
}

const isInSight = ({ overlay, stage }: PreviewState): boolean =>
  vscode.window.visibleTextEditors.some(
    ({ document: { uri } }) => sameUri(uri, overlay) || (stage && showsEpisode(stage, uri)),
  );

export function showInStatusBar(session: PreviewSession): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("secbench.verdict", vscode.StatusBarAlignment.Left);
  item.name = "SecBench Evaluation";

  function update(): void {
    const { state } = session;
    if (!state || !isInSight(state)) {
      item.hide();
      return;
    }
    item.text = statusText(state);
    item.tooltip = verdictHover(state);
    item.command = state.refusal ? "workbench.actions.view.problems" : "secbench.showTimeline";
    item.show();
  }

  return vscode.Disposable.from(item, session.onDidChange(update), vscode.window.onDidChangeVisibleTextEditors(update));
}
