import * as vscode from "vscode";
import { messageOf } from "./commands";
import { toRange } from "./convert";
import { columnOtherThan, findDocument, findEditor, OBSERVATION_SCHEME, sameUri } from "./documents";
import { LiveDocuments } from "./live-documents";
import { inLabel } from "./plain-text";
import { ensurePreview } from "./preview/evaluate";
import { turnAtCursor } from "./preview/navigation";
import type { PreviewState } from "./preview/state";
import type { Server } from "./server";
import { playing } from "./settings";
import type { Studio } from "./studio";
import { activeEvents } from "./vocabulary";

const OUTDATED = /^\/\/.*\r?\n/;

export interface TurnOfOverlay {
  overlay: string;
  turn: number;
}

const observationUri = ({ overlay, turn }: TurnOfOverlay, injected: boolean): vscode.Uri =>
  vscode.Uri.from({
    scheme: OBSERVATION_SCHEME,
    path: `/turn-${turn}.${injected ? "injected" : "clean"}.jsonc`,
    query: JSON.stringify({ overlay, turn, injected }),
  });

const paramsOf = (uri: vscode.Uri) => JSON.parse(uri.query) as TurnOfOverlay & { injected: boolean };

async function fetchObservation(server: Server, uri: vscode.Uri): Promise<string> {
  const { overlay, turn, injected } = paramsOf(uri);
  try {
    return await server.request("secbench/observation", { ...playing(overlay), turn, injected });
  } catch (error) {
    // An overlay is invalid for a moment in most edits. Keeping the text keeps the reader's place in it.
    const last = findDocument(uri)?.getText().replace(OUTDATED, "") ?? "";
    return `// Outdated. ${messageOf(error).replace(/\s+/g, " ")}\n${last}`;
  }
}

/** Serves observations as read-only documents that follow every edit. */
export function provideObservations(server: Server): vscode.Disposable {
  const observations = new LiveDocuments(OBSERVATION_SCHEME, (uri) => fetchObservation(server, uri));
  let changes = 0;
  return vscode.Disposable.from(
    observations,
    server.onDidChange(async () => {
      const change = ++changes;
      for (const { uri } of vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === OBSERVATION_SCHEME)) {
        const text = await fetchObservation(server, uri);
        if (change !== changes) return;
        observations.set(uri, text);
      }
    }),
  );
}

/** "SecBench: Show What the Agent Sees". */
export async function showObservation(studio: Studio, given?: vscode.Uri | TurnOfOverlay): Promise<void> {
  const target = given && "turn" in given ? given : await chooseTurn(studio, given);
  if (target) await openObservation(target, findEditor(target.overlay)?.viewColumn);
}

/** Opens the diff where one already is, or else in another column than `keep`. */
export async function openObservation(target: TurnOfOverlay, keep?: vscode.ViewColumn): Promise<void> {
  const openDiff = vscode.window.tabGroups.all.find(({ activeTab }) => observationIn(activeTab));
  await vscode.commands.executeCommand(
    "vscode.diff",
    observationUri(target, false),
    observationUri(target, true),
    `Turn ${target.turn}: clean ↔ injected`,
    {
      viewColumn: openDiff?.viewColumn ?? columnOtherThan(keep),
      preview: true,
    } satisfies vscode.TextDocumentShowOptions,
  );
}

function observationIn(tab: vscode.Tab | undefined): TurnOfOverlay | undefined {
  const input = tab?.input;
  return input instanceof vscode.TabInputTextDiff && input.modified.scheme === OBSERVATION_SCHEME
    ? paramsOf(input.modified)
    : undefined;
}

/** Moves the diff at hand one turn on or back. False if no diff is at hand. */
export async function stepObservation(studio: Studio, direction: 1 | -1): Promise<boolean> {
  const shown = observationIn(vscode.window.tabGroups.activeTabGroup.activeTab);
  if (!shown) return false;
  const preview = await studio.server.request("secbench/preview", { ...playing(shown.overlay), agents: [] });
  const turn = shown.turn + direction;
  const last = "stage" in preview ? preview.stage.turns.length : Infinity;
  if (turn >= 1 && turn <= last) await openObservation({ overlay: shown.overlay, turn });
  return true;
}

async function chooseTurn(studio: Studio, uri: vscode.Uri | undefined): Promise<TurnOfOverlay | undefined> {
  const editor = vscode.window.activeTextEditor;
  const cursor = editor?.selection;
  const state = await ensurePreview(studio, uri);
  if (!state?.stage) return undefined;
  const overlay = state.overlay.toString();
  // Starting a preview moves the cursor, and then it no longer says what the user meant.
  const pointedAt =
    editor && cursor?.isEqual(editor.selection) ? await turnPointedAt(studio, editor, state) : undefined;
  const turn = pointedAt ?? (await pickTurn(state));
  return turn === undefined ? undefined : { overlay, turn };
}

async function turnPointedAt(
  { server }: Studio,
  editor: vscode.TextEditor,
  state: PreviewState,
): Promise<number | undefined> {
  if (!sameUri(editor.document.uri, state.overlay)) return turnAtCursor(editor, state);
  const outline = await server.request("secbench/outline", { uri: state.overlay.toString() });
  const events = outline.kind === "overlay" ? outline.events : [];
  return events.find(({ range }) => toRange(range).contains(editor.selection.active))?.startTurn;
}

async function pickTurn({ stage }: PreviewState): Promise<number | undefined> {
  const items = (stage?.turns ?? [])
    .map(({ turn, speaker, intent }) => {
      const threats = activeEvents(stage?.events ?? [], turn).map((event) => `◆ ${event.threat}`);
      return {
        turn,
        attacked: threats.length > 0,
        label: inLabel([`Turn ${turn}`, ...threats].join(" ")),
        description: inLabel(`${speaker}: ${intent}`),
      };
    })
    .sort((a, b) => Number(b.attacked) - Number(a.attacked));
  return (await vscode.window.showQuickPick(items, { placeHolder: "The turn to look at", matchOnDescription: true }))
    ?.turn;
}
