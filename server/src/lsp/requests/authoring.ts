import { InputError } from "../../base/errors";
import { addEventFor, newOverlayFor, threatsFor } from "../../features/authoring";
import { toTextEdit } from "../convert";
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

export const addEvent: Handler<"secbench/addEvent"> = async ({ overlay: uri, threat: id }, { session }) => {
  const overlay = await session.check(uri);
  const document = session.documents.get(uri);
  if (!document || overlay?.kind !== "overlay") throw new InputError("Open the overlay to add this threat to.");
  const edits = addEventFor(id, overlay);
  return { version: document.version, edits: edits.map((edit) => toTextEdit(document, edit)) };
};
