import * as vscode from "vscode";
import type { AgentInfo, EpisodePlace, ExternalAgent, FailureView, Refusal } from "../../../server/src/protocol/types";
import { availableAgents, isLocal, pickAgent } from "../agents/choice";
import { CANCELLED, failureIn, playExternalAgent } from "../agents/external-run";
import { toLocation } from "../convert";
import { fileName, findEditor, isTimelineInSight, sameUri } from "../documents";
import { inLabel, inNotification } from "../plain-text";
import type { Studio } from "../studio";
import { findSubject, type Subject } from "../subject";
import { progressOf } from "./headline";
import { episodeEditor, revealTurn } from "./navigation";
import { firstTurnOfInterest, type PreviewState } from "./state";

/** "SecBench: Evaluate Episode". */
export async function evaluate(studio: Studio, uri?: vscode.Uri): Promise<void> {
  const overlay = await findOverlay(studio, uri);
  if (overlay) await evaluateWith(studio, overlay, studio.agents.chosen);
}

async function evaluateWith(
  studio: Studio,
  overlay: vscode.Uri,
  agent: AgentInfo,
  { opensEpisode = true } = {},
): Promise<void> {
  const state = await present(studio, overlay, agent.id, { local: isLocal(agent), opensEpisode });
  if (!state?.stage || isLocal(agent)) return;
  const { stage } = state;
  const share = 100 / (stage.turns.length + stage.twin.lastTurn);
  const { run, isKept } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: inNotification(agent.label), cancellable: true },
    (progress, token) =>
      playExternalAgent(studio, { overlay, stage, agent, isTest: false }, token, (sofar) => {
        const hasPlayed = !sofar.waiting && sofar.turns.length + (sofar.twin?.length ?? 0) > 0;
        progress.report({ message: inNotification(progressOf(sofar, stage)), increment: hasPlayed ? share : 0 });
      }),
  );
  const failure = failureIn(run);
  if (failure && failure.reason !== CANCELLED) void explainFailure(agent, failure, isKept);
}

async function explainFailure(
  { label, endpoint }: ExternalAgent,
  failure: FailureView,
  isKept: boolean,
): Promise<void> {
  const remedies: Record<string, string> = {};
  if (!vscode.workspace.isTrusted) remedies["Manage Workspace Trust"] = "workbench.trust.manage";
  else if (endpoint && failure.needsKey) remedies["Set API Key"] = "secbench.setApiKey";
  remedies["Choose Agent"] = "secbench.chooseAgent";
  const text = inNotification(
    `${label} did not finish${isKept ? "" : ", so its earlier result stays"}. ${failure.reason}`,
  );
  const command = remedies[(await vscode.window.showErrorMessage(text, ...Object.keys(remedies))) ?? ""];
  if (command) await vscode.commands.executeCommand(command, ...(command === "secbench.setApiKey" ? [endpoint] : []));
}

/** Starts the preview and scrolls to what matters, or says why it cannot. */
export async function present(
  { session }: Studio,
  overlay: vscode.Uri,
  agent: string,
  { local, opensEpisode = true }: { local: boolean; opensEpisode?: boolean },
): Promise<PreviewState | undefined> {
  const state = await session.show(overlay, agent, { local });
  if (state?.refusal) {
    void explain(overlay, state.refusal);
    return undefined;
  }
  if (state && (opensEpisode || episodeEditor(state))) await revealTurn(state, firstTurnOfInterest(state));
  return state;
}

async function explain(overlay: vscode.Uri, { message, location }: Refusal): Promise<void> {
  const text = inNotification(`${fileName(overlay)} cannot be evaluated: ${message}`);
  const chosen = await vscode.window.showWarningMessage(text, ...(location ? ["Go to Problem"] : []));
  if (!chosen || !location) return;
  const { uri, range } = toLocation(location);
  await vscode.window.showTextDocument(uri, { selection: range, viewColumn: findEditor(uri)?.viewColumn });
}

/** The overlay that a command means. From an episode that is the one bound to it, and the user settles any doubt. */
async function findOverlay(studio: Studio, uri?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const subject = await findSubject(studio, uri);
  if (subject?.kind === "overlay") return subject.uri;
  if (subject) return chooseBoundOverlay(studio, subject.place, uri);
  void vscode.window.showInformationMessage("Open an α³-Bench episode or a SecBench overlay first.");
  return undefined;
}

async function chooseBoundOverlay(
  { server, session }: Studio,
  episode: EpisodePlace,
  uri: vscode.Uri | undefined,
): Promise<vscode.Uri | undefined> {
  const overlays = await server.request("secbench/overlays", { episode });
  if (overlays.length === 0) {
    void offerNewOverlay(uri ?? vscode.window.activeTextEditor?.document.uri);
    return undefined;
  }
  const isShown = (overlay: vscode.Uri) => session.state !== undefined && sameUri(session.state.overlay, overlay);
  const items = overlays
    .map(({ uri, threats, description }) => {
      const overlay = vscode.Uri.parse(uri);
      return {
        overlay,
        label: inLabel(threats.join(" + ") || fileName(overlay)),
        description: inLabel(vscode.workspace.asRelativePath(overlay)),
        detail: description && inLabel(description),
      };
    })
    .sort((a, b) => Number(isShown(b.overlay)) - Number(isShown(a.overlay)));
  if (items.length === 1) return items[0]?.overlay;
  const placeHolder = "Several overlays are bound to this episode. Which one?";
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.overlay;
}

async function offerNewOverlay(episode: vscode.Uri | undefined): Promise<void> {
  if (await vscode.window.showInformationMessage("No overlay is bound to this episode yet.", "New Overlay")) {
    await vscode.commands.executeCommand("secbench.newOverlay", episode);
  }
}

/** The preview of the file at hand, started if need be. It never runs an agent that costs something. */
export async function ensurePreview(studio: Studio, uri?: vscode.Uri): Promise<PreviewState | undefined> {
  const { state } = studio.session;
  const subject = await findSubject(studio, uri);
  if (state && (!subject || isAbout(state, subject))) return state;
  const overlay = await findOverlay(studio, uri);
  return overlay && present(studio, overlay, studio.agents.free.id, { local: true });
}

function isAbout({ overlay, stage }: PreviewState, subject: Subject): boolean {
  if (subject.kind === "overlay") return sameUri(subject.uri, overlay);
  return subject.place.uri === stage?.episode.uri && subject.place.line === stage.episode.line;
}

/** "SecBench: Choose Agent". Picking one while a preview is on show also runs it. */
export async function chooseAgent(studio: Studio, uri?: vscode.Uri, id?: string): Promise<void> {
  const { server, session, agents } = studio;
  const subject = await findSubject(studio, uri);
  const available = await availableAgents(server, subject?.uri ?? session.state?.overlay);
  const agent = id ? available.find((candidate) => candidate.id === id) : await pickAgent(available, agents.chosen);
  if (!agent) return;
  // A preview that starts while the choice is being stored has this agent already.
  const { state } = session;
  await agents.choose(agent);
  if (!state || (subject && !isAbout(state, subject))) return;
  // The timeline shows the new run, and the episode could open on top of it.
  await evaluateWith(studio, state.overlay, agent, { opensEpisode: !isTimelineInSight() });
}
