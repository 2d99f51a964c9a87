import { findNodeAtOffset, getNodePath } from "jsonc-parser";
import type { Location, Position } from "vscode-languageserver/node";
import { attempt, Unreadable } from "../../io/files";
import { parseDocument, type JsonDocument } from "../../json/document";
import type { Path } from "../../json/value";
import type { EpisodeLocation } from "../../model/overlay/binding";
import { rangeFinder } from "../requests/places";
import type { Session, View } from "../session";

/** The path of the key or value at a position. */
export function pathAt({ checked, document }: View, position: Position): Path {
  const tree = checked.document.tree();
  const node = tree && findNodeAtOffset(tree, document.offsetAt(position), true);
  return node ? getNodePath(node) : [];
}

/** A file, or a line of a `.jsonl` file, as the editor has it. Empty if it cannot be read. */
export function documentAt({ workspace }: Session, location: EpisodeLocation): JsonDocument {
  const text = attempt(() => workspace.episodes.text(location));
  return parseDocument(text instanceof Unreadable ? "" : text);
}

/** Where a value starts in another file. An editor selects the whole range, and a turn is fifty lines long. */
export function locate(session: Session, location: EpisodeLocation, path: Path): Location {
  const { line, character } = rangeFinder(documentAt(session, location))(path).start;
  const start = { line: line + (location.line ?? 1) - 1, character };
  return { uri: session.uriOf(location.file), range: { start, end: start } };
}
