import * as vscode from "vscode";
import type { EpisodePlace } from "../../server/src/protocol/types";
import { toRange } from "./convert";
import { editDocument, findEditor, showBeside } from "./documents";
import { present } from "./preview/evaluate";
import { episodeEditor } from "./preview/navigation";
import { playing } from "./settings";
import type { Studio } from "./studio";
import { findSubject } from "./subject";
import { pickThreat } from "./threat-picker";

/** "SecBench: New Overlay". */
export async function newOverlay(studio: Studio, uri?: vscode.Uri, threat?: string): Promise<void> {
  const episode = await episodeAtHand(studio, uri);
  threat ??= await pickThreat(await studio.server.request("secbench/feasibleThreats", episode));
  if (threat) await createOverlay(studio, episode, threat);
}

/** "SecBench: Insert Threat": one more event in the overlay at hand, or a new overlay for the episode at hand. */
export async function insertThreat(studio: Studio, threat?: string): Promise<void> {
  const { server } = studio;
  const subject = await findSubject(studio);
  if (!subject) throw new Error("Open the overlay to add this threat to, or an episode to start an overlay for.");
  if (subject.kind === "episode") return newOverlay(studio, undefined, threat);
  const overlay = subject.uri.toString();
  threat ??= await pickThreat(await server.request("secbench/addableThreats", { overlay }));
  if (!threat) return;
  await editDocument(subject.uri, await server.request("secbench/addEvent", { overlay, threat }));
  await revealLastEvent(studio, subject.uri);
}

async function episodeAtHand(studio: Studio, uri: vscode.Uri | undefined): Promise<EpisodePlace> {
  const subject = await findSubject(studio, uri);
  if (subject?.kind === "episode") return subject.place;
  const preview = subject && (await studio.server.request("secbench/preview", { ...playing(subject.uri), agents: [] }));
  if (!preview || "refusal" in preview) throw new Error("Open the α³-Bench episode that the overlay is for.");
  const { episode } = preview.stage;
  return { uri: episode.uri, line: episode.line };
}

async function createOverlay(studio: Studio, episode: EpisodePlace, threat: string): Promise<void> {
  const { uri, text } = await studio.server.request("secbench/newOverlay", { episode, threat });
  const document = await (uri
    ? createFile(vscode.Uri.parse(uri), text)
    : vscode.workspace.openTextDocument({ language: "json", content: text }));
  const { state } = studio.session;
  await showBeside(document.uri, (findEditor(episode.uri) ?? (state && episodeEditor(state)))?.viewColumn);
  await revealLastEvent(studio, document.uri);
  await present(studio, document.uri, studio.agents.free.id, { local: true });
}

export async function createFile(uri: vscode.Uri, text: string): Promise<vscode.TextDocument> {
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(uri, { overwrite: false, contents: new TextEncoder().encode(text) });
  if (!(await vscode.workspace.applyEdit(edit)))
    throw new Error(`Could not create ${vscode.workspace.asRelativePath(uri)}.`);
  return vscode.workspace.openTextDocument(uri);
}

async function revealLastEvent({ server }: Studio, overlay: vscode.Uri): Promise<void> {
  const outline = await server.request("secbench/outline", { uri: overlay.toString() });
  const event = outline.kind === "overlay" ? outline.events.at(-1) : undefined;
  const editor = findEditor(overlay) ?? (await vscode.window.showTextDocument(overlay, { preview: false }));
  if (!event) return;
  const range = toRange(event.range);
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
