import { TextDocument } from "vscode-languageserver-textdocument";
import { isJsonLines } from "../../io/paths";
import type { JsonDocument } from "../../json/document";
import { spanAt } from "../../json/locate";
import type { Path } from "../../json/value";
import type { EpisodeLocation } from "../../model/overlay/binding";
import type { Repository } from "../../project/repository";
import type { EpisodePlace, Range } from "../../protocol/types";
import { toRange } from "../convert";
import type { Session } from "../session";

export function locationOf(session: Session, { uri, line }: EpisodePlace): EpisodeLocation {
  const file = session.fileOf(uri);
  return isJsonLines(file) ? { file, line: line + 1 } : { file };
}

/** Finds values in a document, whether or not the editor has it open. */
export function rangeFinder(document: JsonDocument): (path: Path) => Range {
  let lines: TextDocument | undefined;
  return (path) => toRange((lines ??= TextDocument.create("", "json", 0, document.text)), spanAt(document, path));
}

/** The repository of `uri`, or without one that of each workspace folder. */
export function repositoriesAt(session: Session, uri: string | undefined): Repository[] {
  const { workspace } = session;
  if (uri !== undefined) return [workspace.repositoryOf(session.fileOf(uri))];
  return [...new Set(workspace.folders.map((folder) => workspace.repositoryAt(folder)))];
}
