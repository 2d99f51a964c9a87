import type { Location, ReferenceParams } from "vscode-languageserver/node";
import { finishInSlices, type Steps } from "../../base/steps";
import { isJsonLines } from "../../io/paths";
import type { EpisodeLocation } from "../../model/overlay/binding";
import { locationOf, rangeFinder } from "../requests/places";
import type { Session } from "../session";
import { documentAt, pathAt } from "./locations";

/** The episode that the cursor is in, or that the `episode_ref` under it leads to. */
async function episodeAt(session: Session, { textDocument: { uri }, position }: ReferenceParams) {
  const here = locationOf(session, { uri, line: position.line });
  if (isJsonLines(here.file)) return session.workspace.episodes.hashesOf(here).length > 0 ? here : undefined;
  const view = await session.view(uri);
  if (view?.checked.kind === "episode") return here;
  if (view?.checked.kind !== "overlay" || pathAt(view, position)[0] !== "episode_ref") return undefined;
  const { binding } = view.checked;
  if (!binding || binding.status === "missing") return undefined;
  return { ...binding.location, file: session.workspace.files.realPath(binding.location.file) };
}

function* overlaysOf(session: Session, episode: EpisodeLocation): Steps<Location[]> {
  const found: Location[] = [];
  for (const { file } of yield* session.overlays.boundTo(episode)) {
    const range = rangeFinder(documentAt(session, { file }))(["episode_ref", "episode_id"]);
    found.push({ uri: session.uriOf(file), range });
    yield;
  }
  return found;
}

export async function references(
  session: Session,
  params: ReferenceParams,
  signal: AbortSignal,
): Promise<Location[] | null> {
  const episode = await episodeAt(session, params);
  return episode ? finishInSlices(overlaysOf(session, episode), signal) : null;
}
