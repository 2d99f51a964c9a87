import * as vscode from "vscode";
import type { EpisodePlace, EpisodeLayout, Stage } from "../../../server/src/protocol/types";
import { sameUri } from "../documents";
import { LiveDocuments } from "../live-documents";
import type { PreviewSession } from "./session";
import type { PreviewState } from "./state";

export const FORMATTED_SCHEME = "secbench-episode";

const formattedUri = ({ episode: { name, uri, line } }: Stage): vscode.Uri =>
  vscode.Uri.from({
    scheme: FORMATTED_SCHEME,
    path: `/${name} (formatted).json`,
    query: JSON.stringify({ uri, line }),
  });

export const sourceOf = (copy: vscode.Uri): EpisodePlace => JSON.parse(copy.query) as EpisodePlace;

/** The document in which the episode is easiest to read. */
export const readableUri = (stage: Stage): vscode.Uri =>
  stage.episode.formatted ? formattedUri(stage) : vscode.Uri.parse(stage.episode.uri);

export const showsEpisode = (stage: Stage, uri: vscode.Uri): boolean =>
  sameUri(uri, stage.episode.uri) || sameUri(uri, formattedUri(stage));

/** Where the turns lie in `document`, unless it has changed since the stage was built. */
export function layoutIn(document: vscode.TextDocument, { stage, versions }: PreviewState): EpisodeLayout | undefined {
  if (!stage) return undefined;
  const { uri, layout, formatted } = stage.episode;
  if (sameUri(document.uri, uri)) return document.version === (versions[uri] ?? 1) ? layout : undefined;
  const isCopy = sameUri(document.uri, formattedUri(stage)) && document.getText() === formatted?.text;
  return isCopy ? formatted.layout : undefined;
}

/** The editor draws only the start of a very long line, so a one-line episode also gets a read-only, formatted copy. */
export function provideFormattedEpisodes(session: PreviewSession): vscode.Disposable {
  const copies = new LiveDocuments(FORMATTED_SCHEME, (uri) => {
    const stage = session.state?.stage;
    const copy = stage && sameUri(uri, formattedUri(stage)) ? stage.episode.formatted : undefined;
    return copy?.text ?? "";
  });
  return vscode.Disposable.from(
    copies,
    session.onDidChange((state) => {
      if (state?.stage?.episode.formatted) copies.set(formattedUri(state.stage), state.stage.episode.formatted.text);
    }),
  );
}
