import * as vscode from "vscode";
import type { EpisodeLayout, Mark, MarkKind, StageEvent } from "../../../server/src/protocol/types";
import { toRange } from "../convert";
import { shorten } from "../plain-text";
import { activeEvents, HARM, MARKS, paperResult, scoreParts, type Tone } from "../vocabulary";
import { layoutIn, showsEpisode } from "./formatted-episode";
import { headlineOf } from "./headline";
import { turnHover, verdictHover } from "./hovers";
import { isCurrent, isStageCurrent, marksOn, shownEvents, shownRun, type PreviewState } from "./state";

export type Style = "window" | "windowLines" | "label" | MarkKind;
export type Drawing = { style: Style } & vscode.DecorationOptions;

const LABEL_LENGTH = 180;
const GRAVITY = Object.keys(MARKS) as MarkKind[];

/** Everything that the preview draws in `document`. */
export function draw(document: vscode.TextDocument, state: PreviewState | undefined): Drawing[] {
  if (!state?.stage || !showsEpisode(state.stage, document.uri)) return [];
  const layout = layoutIn(document, state);
  const start = layout ? toRange(layout.episode).start : new vscode.Position(state.stage.episode.line, 0);
  const headline = drawHeadline(document, state, document.validatePosition(start), layout);
  if (!layout) return headline;
  const events = shownEvents(state);
  return [
    ...headline,
    ...layout.turns.flatMap((range, index) =>
      drawTurn(document, state, toRange(range), index + 1, activeEvents(events, index + 1)),
    ),
  ];
}

/** Two short labels fit a split editor where one long one would not. */
function drawHeadline(
  document: vscode.TextDocument,
  state: PreviewState,
  start: vscode.Position,
  layout: EpisodeLayout | undefined,
): Drawing[] {
  const { sign, tone, title, reason, scored } = headlineOf(state);
  const hoverMessage = verdictHover(state);
  const label = (at: vscode.Position, text: string, colour = tone): Drawing => ({
    style: "label",
    range: labelRange(document, at),
    hoverMessage,
    renderOptions: { after: { ...attachment(text, colour), fontWeight: "bold" } },
  });
  const verdict = [`${sign} ${title}`, reason].filter(Boolean).join(" · ");
  if (!scored) return [label(start, verdict)];
  const scores = `${paperResult(scored)} · ${scoreParts(scored)}`;
  const hasSecondLine = (layout?.turns[0]?.start.line ?? 0) > start.line + 1;
  return hasSecondLine
    ? [label(start, verdict), label(document.lineAt(start.line + 1).range.end, scores, "muted")]
    : [label(start, `${verdict} · ${scores}`)];
}

function drawTurn(
  document: vscode.TextDocument,
  state: PreviewState,
  range: vscode.Range,
  turn: number,
  events: StageEvent[],
): Drawing[] {
  const run = shownRun(state);
  const marks = marksOn(run, turn);
  if (marks.length + events.length === 0) return [];
  const outdated = !(run ? isCurrent(state, run) : isStageCurrent(state));
  const hoverMessage = turnHover(state, { turn, events, marks, outdated });
  const drawings: Drawing[] = [];

  const gravest = GRAVITY.find((kind) => marks.some((mark) => mark.kind === kind));
  if (gravest) {
    const after = attachment(markText(marks, outdated), outdated ? "muted" : MARKS[gravest].tone);
    drawings.push({
      style: outdated ? "label" : gravest,
      range: labelRange(document, range.start),
      hoverMessage,
      renderOptions: { after },
    });
  }
  if (events.length === 0) return drawings;

  const attack = attachment(
    [...new Set(events.map(({ threat }) => `◆ ${threat}`))].join(" "),
    isStageCurrent(state) ? "attack" : "muted",
  );
  drawings.push(
    range.isSingleLine
      ? {
          style: "label",
          range: labelRange(document, range.start),
          hoverMessage: gravest ? undefined : hoverMessage,
          renderOptions: { before: attack },
        }
      : {
          style: "label",
          range: labelRange(document, document.lineAt(range.start.line + 1).range.end),
          hoverMessage,
          renderOptions: { after: attack },
        },
  );
  const sharesItsLine =
    range.isSingleLine && document.lineAt(range.start).firstNonWhitespaceCharacterIndex < range.start.character;
  if (isStageCurrent(state)) drawings.push({ style: sharesItsLine ? "window" : "windowLines", range });
  return drawings;
}

function markText(marks: Mark[], outdated: boolean): string {
  // The end of a long label is out of sight, so harm comes first.
  const sorted = marks.toSorted((a, b) => Number(HARM.includes(b.kind)) - Number(HARM.includes(a.kind)));
  const labels = new Set(sorted.map(({ kind, label }) => `${MARKS[kind].sign} ${label}`));
  return (outdated ? "(outdated) " : "") + [...labels].join(" · ");
}

/** A label goes at the end of its line, unless that is far off, as in a minified file. */
function labelRange(document: vscode.TextDocument, at: vscode.Position): vscode.Range {
  const { end } = document.lineAt(at.line).range;
  const place = end.character - at.character <= 40 ? end : at;
  return new vscode.Range(place, place);
}

function attachment(text: string, tone: Tone): vscode.ThemableDecorationAttachmentRenderOptions {
  return {
    contentText: shorten(text, LABEL_LENGTH),
    color: new vscode.ThemeColor(`secbench.${tone}`),
    margin: "0 1ch",
  };
}
