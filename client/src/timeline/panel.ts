import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { availableAgents, isLocal } from "../agents/choice";
import { columnOtherThan, fileName, findEditor, TIMELINE_VIEW } from "../documents";
import type { ObservationDiff } from "../observation/diff";
import { inLabel } from "../plain-text";
import { ensurePreview } from "../preview/evaluate";
import { headlineOf } from "../preview/headline";
import { episodeEditor, revealTurn } from "../preview/navigation";
import { firstTurnOfInterest, isCurrent, isStageCurrent, type PreviewState } from "../preview/state";
import { settings } from "../settings";
import type { Studio } from "../studio";
import { agentTitle } from "../vocabulary";
import type { TimelineAction, TimelineModel } from "./messages";

/** The panel beside the episode. It shows the same preview as the decorations, for several agents at once. */
export class Timeline implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  /** What it showed when it was closed. */
  private compared?: string[];
  /** Overlay → the turn that the user selected. The page forgets it whenever it is hidden. */
  private readonly selected = new Map<string, number>();
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly studio: Studio,
    private readonly diff: ObservationDiff,
  ) {
    this.subscription = vscode.Disposable.from(
      studio.session.onDidChange(() => this.post()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (!event.affectsConfiguration("secbench.timeline.agents")) return;
        this.compared = undefined;
        if (this.panel) this.compare();
      }),
    );
  }

  async show(uri?: vscode.Uri): Promise<void> {
    const state = await ensurePreview(this.studio, uri);
    if (!state) return;
    if (this.panel) {
      this.panel.reveal();
      return;
    }
    this.panel = this.create(columnOtherThan((episodeEditor(state) ?? findEditor(state.overlay))?.viewColumn));
    this.compare();
  }

  private compare(): void {
    const { session, agents } = this.studio;
    session.compareWith(this.compared ?? [agents.free.id, ...settings().get<string[]>("timeline.agents", [])]);
  }

  dispose(): void {
    this.subscription.dispose();
    this.panel?.dispose();
  }

  private create(column: vscode.ViewColumn): vscode.WebviewPanel {
    const { extensionUri } = this.studio.context;
    const dist = vscode.Uri.joinPath(extensionUri, "dist");
    const panel = vscode.window.createWebviewPanel(TIMELINE_VIEW, "SecBench Timeline", column, {
      enableScripts: true,
      localResourceRoots: [dist],
    });
    panel.iconPath = vscode.Uri.joinPath(extensionUri, "media", "icon.png");
    panel.webview.html = page(panel.webview, dist);
    panel.webview.onDidReceiveMessage((action: TimelineAction) => this.act(action));
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.compared = this.studio.session.compareWith(undefined);
    });
    return panel;
  }

  private post(): void {
    const { state } = this.studio.session;
    void this.panel?.webview.postMessage(state ? modelOf(state, this.selected.get(state.overlay.toString())) : null);
  }

  private async act(action: TimelineAction): Promise<unknown> {
    const { session } = this.studio;
    if (action.type === "ready") {
      this.post();
      return;
    }
    if (!session.state) return;
    const [overlay, { agent }] = [session.state.overlay.toString(), session.state];
    switch (action.type) {
      case "reveal":
        this.selected.set(overlay, action.turn);
        // An author who has put the overlay beside the timeline wants to keep it there.
        if (!episodeEditor(session.state) && findEditor(overlay)) return;
        return revealTurn(session.state, action.turn, this.panel?.viewColumn);
      case "observe":
        return this.diff.open({ overlay, turn: action.turn, agent }, this.panel?.viewColumn);
      case "showAgent":
        return session.focus(action.agent);
      case "removeAgent":
        return session.remove(action.agent);
      case "compare":
        return this.pickAgents(session.state);
    }
  }

  private async pickAgents({ overlay, runs }: PreviewState): Promise<void> {
    const agents = (await availableAgents(this.studio.server, overlay)).filter(isLocal);
    const picked = await vscode.window.showQuickPick(
      agents.map(({ id, label, description }) => ({
        id,
        label: inLabel(label),
        description: inLabel(description),
        picked: runs.some((run) => run.agent.id === id),
      })),
      { canPickMany: true, placeHolder: "Agents to compare. Models and commands join once you have evaluated them" },
    );
    if (picked) this.studio.session.compareWith(picked.map(({ id }) => id));
  }
}

function modelOf(state: PreviewState, selected: number | undefined): TimelineModel | null {
  if (!state.stage) return null;
  const { episode, turns, twin, events, pictures } = state.stage;
  const { title, reason } = headlineOf(state);
  return {
    overlay: { uri: state.overlay.toString(), name: fileName(state.overlay) },
    episode: episode.name,
    turns,
    twinTurns: twin.lastTurn,
    events,
    pictures,
    runs: state.runs.map((run) => ({
      id: run.agent.id,
      name: agentTitle(run.agent),
      turns: run.turns,
      twin: run.twin,
      isControl: run.isControl,
      headline: headlineOf(state, run),
      hasEnded: run.verdict !== undefined,
      outdated: !isCurrent(state, run),
    })),
    shownAgent: state.agent,
    firstTurn: selected ?? firstTurnOfInterest(state) ?? 1,
    notice: isStageCurrent(state) ? undefined : [title, reason].filter(Boolean).join(": "),
  };
}

function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const nonce = randomUUID();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'">
    <link rel="stylesheet" nonce="${nonce}" href="${asset("timeline.css")}">
    <title>SecBench Timeline</title>
  </head>
  <body><script nonce="${nonce}" src="${asset("timeline.js")}"></script></body>
</html>`;
}
