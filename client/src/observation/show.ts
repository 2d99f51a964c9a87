import * as vscode from "vscode";
import { toRange } from "../convert";
import { findEditor, sameUri } from "../documents";
import { inLabel } from "../plain-text";
import { ensurePreview } from "../preview/evaluate";
import { turnAtCursor } from "../preview/navigation";
import { isCurrent, shownEvents, shownRun, type PreviewState } from "../preview/state";
import type { Studio } from "../studio";
import { activeEvents } from "../vocabulary";
import type { TurnOfOverlay } from "./address";
import type { ObservationDiff } from "./diff";

/** "SecBench: Show What the Agent Sees". */
export async function showObservation(
  studio: Studio,
  diff: ObservationDiff,
  given?: vscode.Uri | TurnOfOverlay,
): Promise<void> {
  const target = given && "turn" in given ? given : await chooseTurn(studio, given);
  if (!target) return;
  const agent = target.agent ?? recordedRunOn(studio.session.state, target.overlay);
  await diff.open({ ...target, agent }, findEditor(target.overlay)?.viewColumn);
}

/** From the overlay the diff follows edits, unless a log's run is on show: that may have been given something else. */
function recordedRunOn(state: PreviewState | undefined, overlay: string): string | undefined {
  const run = state && sameUri(state.overlay, overlay) ? shownRun(state) : undefined;
  return state && run?.inputs && !run.setup && isCurrent(state, run) ? run.agent.id : undefined;
}

async function chooseTurn(studio: Studio, uri: vscode.Uri | undefined): Promise<TurnOfOverlay | undefined> {
  const editor = vscode.window.activeTextEditor;
  const cursor = editor?.selection;
  const state = await ensurePreview(studio, uri);
  if (!state?.stage) return undefined;
  const isInOverlay = editor !== undefined && sameUri(editor.document.uri, state.overlay);
  // Starting a preview moves the cursor, and then it no longer says what the user meant.
  const pointedAt =
    editor && cursor?.isEqual(editor.selection)
      ? isInOverlay
        ? await onsetAtCursor(studio, editor)
        : turnAtCursor(editor, state)
      : undefined;
  const turn = pointedAt ?? (await pickTurn(state));
  return turn === undefined
    ? undefined
    : { overlay: state.overlay.toString(), turn, agent: isInOverlay ? undefined : state.agent };
}

async function onsetAtCursor(
  { server }: Studio,
  { document, selection }: vscode.TextEditor,
): Promise<number | undefined> {
  const outline = await server.request("secbench/outline", { uri: document.uri.toString() });
  const events = outline.kind === "overlay" ? outline.events : [];
  return events.find(({ range }) => toRange(range).contains(selection.active))?.startTurn;
}

async function pickTurn(state: PreviewState): Promise<number | undefined> {
  const items = (state.stage?.turns ?? [])
    .map(({ turn, speaker, intent }) => {
      const threats = activeEvents(shownEvents(state), turn).map((event) => `◆ ${event.threat}`);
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
