import { InputError } from "../../base/errors";
import { addEventFor, newOverlayFor, threatsFor, threatsToAdd } from "../../features/authoring";
import { toTextEdit } from "../convert";
import type { Session } from "../session";
import type { Handler } from "./handler";
import { summarizeThreats } from "./listings";
import { locationOf } from "./places";

export const feasibleThreats: Handler<"secbench/feasibleThreats"> = (place, { session }) =>
  summarizeThreats(threatsFor(session.workspace, locationOf(session, place)));

export const newOverlay: Handler<"secbench/newOverlay"> = ({ episode: place, threat }, { session }) => {
  const isSaved = !place.uri.startsWith("untitled:");
  const { file, text } = newOverlayFor(session.workspace, locationOf(session, place), threat, isSaved);
  return { uri: isSaved ? session.uriOf(file) : undefined, text };
};

async function openOverlay(session: Session, uri: string) {
  const view = await session.view(uri);
  if (view?.checked.kind !== "overlay") throw new InputError("Open the overlay to add this threat to.");
  return { overlay: view.checked, document: view.document };
}

export const addableThreats: Handler<"secbench/addableThreats"> = async ({ overlay: uri }, { session }) =>
  summarizeThreats(threatsToAdd((await openOverlay(session, uri)).overlay));

export const addEvent: Handler<"secbench/addEvent"> = async ({ overlay: uri, threat }, { session }) => {
  const { overlay, document } = await openOverlay(session, uri);
  return { version: document.version, edits: addEventFor(threat, overlay).map((edit) => toTextEdit(document, edit)) };
};
