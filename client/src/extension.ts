import * as vscode from "vscode";
import type { FairnessView, SweepTarget } from "../../server/src/protocol/types";
import { AgentPick } from "./agents/choice";
import { chat } from "./agents/editor-models";
import { setApiKey, storedKey } from "./agents/keys";
import { insertThreat, newOverlay } from "./authoring";
import { registerCommands, setContext, setPathsContext } from "./commands";
import { checkCompletions } from "./completion-check";
import { openExample } from "./example";
import { improveTest } from "./fairness";
import { importEpisode } from "./import-episode";
import { provideLenses } from "./lenses";
import { lintWorkspace } from "./lint-workspace";
import type { TurnOfOverlay } from "./observation/address";
import { provideObservations } from "./observation/contents";
import { ObservationDiff } from "./observation/diff";
import { showObservation } from "./observation/show";
import { watchForOurFiles } from "./presence";
import { decorateEpisodes } from "./preview/decorations";
import { draw } from "./preview/drawing";
import { chooseAgent, evaluate } from "./preview/evaluate";
import { provideFormattedEpisodes, readableUri } from "./preview/formatted-episode";
import { followDecidingTurn, step } from "./preview/navigation";
import { PreviewSession } from "./preview/session";
import type { PreviewState } from "./preview/state";
import { showInStatusBar } from "./preview/status-bar";
import { saveWhatFollowsRenames } from "./renames";
import { openReport, openRun } from "./run-logs";
import { Server } from "./server";
import type { Studio } from "./studio";
import { sweep } from "./sweep";
import { showTaxonomy, type TaxonomyNode } from "./taxonomy-view";
import { showOverlaysAsTests } from "./testing/explorer";
import { Timeline } from "./timeline/panel";
import { WorkspaceOverlays } from "./workspace-overlays";

let server: Server | undefined;

/** The editor's API cannot read decorations back, so the extension-host suite asks here. */
export interface ExtensionApi {
  isServerStarted(): boolean;
  drawnIn(document: vscode.TextDocument): ReturnType<typeof draw>;
  onDidChangePreview: PreviewSession["onDidChange"];
}

export function activate(context: vscode.ExtensionContext): ExtensionApi {
  server = new Server(context.asAbsolutePath("dist/server.js"), {
    "secbench/chat": chat,
    "secbench/apiKey": async ({ endpoint }) => ({ apiKey: await storedKey(context.secrets, endpoint) }),
  });
  const session = new PreviewSession(server);
  const studio: Studio = { context, server, session, agents: new AgentPick(context.workspaceState) };
  const overlays = new WorkspaceOverlays(server);
  const diff = new ObservationDiff(studio);
  const timeline = new Timeline(studio, diff);

  context.subscriptions.push(
    session,
    studio.agents,
    overlays,
    diff,
    timeline,
    commands(studio, diff, timeline),
    provideFormattedEpisodes(session),
    decorateEpisodes(session, context.extensionUri),
    showInStatusBar(session),
    followDecidingTurn(session),
    session.onDidChange(describeToMenus),
    provideLenses(studio),
    provideObservations(studio),
    showTaxonomy(server, overlays),
    // A test controller puts the Testing view in the activity bar, which an unrelated workspace should not get.
    server.onDidStart(() => context.subscriptions.push(showOverlaysAsTests(studio, overlays))),
    watchForOurFiles(server),
    checkCompletions(),
    saveWhatFollowsRenames(server),
  );
  return {
    isServerStarted: () => studio.server.isStarted,
    drawnIn: (document) => draw(document, session.state),
    onDidChangePreview: session.onDidChange,
  };
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}

function commands(studio: Studio, diff: ObservationDiff, timeline: Timeline): vscode.Disposable {
  const { server, session } = studio;
  const stepTurn = async (direction: 1 | -1) => (await diff.step(direction)) || step(session.state, direction);
  return registerCommands({
    "secbench.evaluate": (uri?: vscode.Uri) => evaluate(studio, uri),
    "secbench.clear": () => session.clear(),
    "secbench.nextTurn": () => stepTurn(1),
    "secbench.previousTurn": () => stepTurn(-1),
    "secbench.chooseAgent": (uri?: vscode.Uri, agent?: string) => chooseAgent(studio, uri, agent),
    "secbench.setApiKey": (endpoint?: string) => setApiKey(studio, endpoint),
    "secbench.showObservation": (target?: vscode.Uri | TurnOfOverlay) => showObservation(studio, diff, target),
    "secbench.switchComparison": () => diff.switch(),
    "secbench.improveTest": (overlay: vscode.Uri, answer: FairnessView) => improveTest(server, overlay, answer),
    "secbench.showTimeline": (uri?: vscode.Uri) => timeline.show(uri),
    // Menus pass a second argument of their own.
    "secbench.newOverlay": (uri?: vscode.Uri, threat?: unknown) =>
      newOverlay(studio, uri, typeof threat === "string" ? threat : undefined),
    "secbench.importEpisode": (uri?: vscode.Uri) => importEpisode(studio, uri),
    // A view's title passes the selected row, which the user did not point at.
    "secbench.insertThreat": () => insertThreat(studio),
    "secbench.insertThisThreat": (node?: TaxonomyNode) =>
      insertThreat(studio, node?.kind === "threat" ? node.threat.id : undefined),
    "secbench.lintWorkspace": () => lintWorkspace(server),
    "secbench.openRun": (log?: vscode.Uri) => openRun(studio, log),
    "secbench.openReport": (log?: vscode.Uri, selection?: unknown) =>
      openReport(studio, Array.isArray(selection) ? (selection as vscode.Uri[]) : log ? [log] : []),
    "secbench.sweep": (target: SweepTarget) => sweep(studio, target),
    "secbench.openExample": () => openExample(studio),
    "secbench.restartServer": () => server.restart(),
  });
}

function describeToMenus(state: PreviewState | undefined): void {
  const episodes = state?.stage ? [vscode.Uri.parse(state.stage.episode.uri), readableUri(state.stage)] : [];
  setContext("previewing", state !== undefined);
  setPathsContext("previewedPaths", episodes);
}
