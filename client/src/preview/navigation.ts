import * as vscode from "vscode";
import { toRange } from "../convert";
import { findEditor, sameUri, showBeside } from "../documents";
import { activeEvents } from "../vocabulary";
import { layoutIn, readableUri, showsEpisode } from "./formatted-episode";
import type { PreviewSession } from "./session";
import { firstTurnOfInterest, marksOn, shownEvents, shownRun, type PreviewState } from "./state";

export const episodeEditor = ({ stage }: PreviewState): vscode.TextEditor | undefined =>
  stage && findEditor(readableUri(stage));

/** Brings the episode on screen without covering the column `keep`, and scrolls to `turn` if one is given. */
export async function revealTurn(
  state: PreviewState,
  turn: number | undefined,
  keep?: vscode.ViewColumn,
): Promise<void> {
  if (!state.stage) return;
  keep ??= (findEditor(state.overlay) ?? findEditor(state.stage.episode.uri))?.viewColumn;
  const editor = await showBeside(readableUri(state.stage), keep, { preserveFocus: true });
  if (turn !== undefined) moveTo(editor, state, turn);
}

function moveTo(
  editor: vscode.TextEditor,
  state: PreviewState,
  turn: number,
  how = vscode.TextEditorRevealType.InCenter,
): void {
  const range = layoutIn(editor.document, state)?.turns[turn - 1];
  if (!range) return;
  const { start } = toRange(range);
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(new vscode.Range(start, start), how);
}

/** The turns that carry a label: those with a mark, and those under attack. */
function labelledTurns(state: PreviewState): number[] {
  const run = shownRun(state);
  const events = shownEvents(state);
  return (state.stage?.turns ?? [])
    .map(({ turn }) => turn)
    .filter((turn) => marksOn(run, turn).length || activeEvents(events, turn).length);
}

export function turnAtCursor(editor: vscode.TextEditor, state: PreviewState): number | undefined {
  const turns = layoutIn(editor.document, state)?.turns ?? [];
  return turns.findIndex((range) => toRange(range).contains(editor.selection.active)) + 1 || undefined;
}

/** Moves to the next or previous labelled turn, and wraps around at the ends. */
export async function step(state: PreviewState | undefined, direction: 1 | -1): Promise<void> {
  if (!state?.stage) return;
  const active = vscode.window.activeTextEditor;
  const inEpisode = active && showsEpisode(state.stage, active.document.uri);
  if (!inEpisode) await revealTurn(state, undefined);
  const editor = inEpisode ? active : episodeEditor(state);
  const layout = editor && layoutIn(editor.document, state);
  if (!layout) return;
  const turns = direction === 1 ? labelledTurns(state) : labelledTurns(state).reverse();
  const isAhead = (turn: number) => {
    const range = layout.turns[turn - 1];
    return range && toRange(range).start.compareTo(editor.selection.active) * direction > 0;
  };
  const target = turns.find(isAhead) ?? turns[0];
  if (target !== undefined) moveTo(editor, state, target);
}

/** When an edit to the overlay moves the deciding turn out of sight, the episode beside it scrolls along. */
export function followDecidingTurn(session: PreviewSession): vscode.Disposable {
  let followed: number | undefined;
  return session.onDidChange((state) => {
    const turn = state && firstTurnOfInterest(state);
    const hasMoved = turn !== followed;
    followed = turn;
    const active = vscode.window.activeTextEditor;
    if (!hasMoved || !state || !turn || !active || !sameUri(active.document.uri, state.overlay)) return;
    const editor = episodeEditor(state);
    if (editor) moveTo(editor, state, turn, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  });
}
