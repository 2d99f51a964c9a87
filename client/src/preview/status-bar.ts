import * as vscode from "vscode";
import { isTimelineInSight, sameUri } from "../documents";
import { observationIn } from "../observation/address";
import { inLabel, shorten, shortenInside } from "../plain-text";
import { agentTitle, paperResult } from "../vocabulary";
import { showsEpisode } from "./formatted-episode";
import { headlineOf } from "./headline";
import { verdictHover } from "./hovers";
import type { PreviewSession } from "./session";
import { shownRun, type PreviewState } from "./state";

const AGENT_LENGTH = 30;
const REASON_LENGTH = 72;

/** Whether any view of the evaluation is: the overlay, the episode, the timeline or an observation. */
const isInSight = ({ overlay, stage }: PreviewState): boolean =>
  vscode.window.visibleTextEditors.some(
    ({ document: { uri } }) => sameUri(uri, overlay) || (stage && showsEpisode(stage, uri)),
  ) ||
  isTimelineInSight() ||
  vscode.window.tabGroups.all.some(({ activeTab }) => observationIn(activeTab)?.overlay === overlay.toString());

function createItem(id: string, name: string, priority: number): vscode.StatusBarItem {
  return Object.assign(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority), { name });
}

/** The editor cuts a long item short, so the reason and the scores have their own. */
export function showInStatusBar(session: PreviewSession): vscode.Disposable {
  const verdict = createItem("secbench.verdict", "SecBench Verdict", -1);
  const why = createItem("secbench.reason", "SecBench Reason", -2);
  const scores = createItem("secbench.scores", "SecBench Scores", -3);
  const items = [verdict, why, scores];

  function update(): void {
    const { state } = session;
    if (!state || !isInSight(state)) {
      for (const item of items) item.hide();
      return;
    }
    const { icon, title, reason, scored } = headlineOf(state);
    const agent = shownRun(state)?.agent ?? { id: "", label: "SecBench" };
    const name = agentTitle({ ...agent, label: shortenInside(agent.label, AGENT_LENGTH) });
    verdict.text = `$(${icon}) ${inLabel(`${name}: ${title}`)}`;
    why.text = inLabel(shorten(reason, REASON_LENGTH));
    scores.text = scored ? paperResult(scored) : "";
    for (const item of items) {
      item.tooltip = verdictHover(state);
      item.command = state.refusal ? "workbench.actions.view.problems" : "secbench.showTimeline";
      if (item.text) item.show();
      else item.hide();
    }
  }

  return vscode.Disposable.from(
    ...items,
    session.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.window.tabGroups.onDidChangeTabs(update),
  );
}
