import { basename } from "node:path";
import { SymbolKind, type SymbolInformation, type WorkspaceSymbolParams } from "vscode-languageserver/node";
import { finishInSlices, type Steps } from "../../base/steps";
import { spellingOf } from "../../base/wording";
import { rangeFinder } from "../requests/places";
import type { Session } from "../session";
import { documentAt } from "./locations";

/** Each needs its file read for a range. Typing finds the others. */
const MOST_SYMBOLS = 200;

function* search(session: Session, query: string): Steps<SymbolInformation[]> {
  const words = query.split(/\s+/).map(spellingOf);
  const symbols: SymbolInformation[] = [];
  for (const [position, { file, events }] of (yield* session.overlays.all()).entries()) {
    if (position % 256 === 0) yield;
    for (const [index, { id, type }] of events.entries()) {
      if (type === undefined) continue;
      const name = id === undefined ? type : `${type} (${id})`;
      const spelling = spellingOf(name);
      if (!words.every((word) => spelling.includes(word))) continue;
      const range = rangeFinder(documentAt(session, { file }))(["attack_plan", index, "type"]);
      const location = { uri: session.uriOf(file), range };
      if (symbols.push({ name, kind: SymbolKind.Event, containerName: basename(file), location }) === MOST_SYMBOLS)
        return symbols;
      yield;
    }
  }
  return symbols;
}

/** Attack events, by their threat and their id. */
export const workspaceSymbols = (
  session: Session,
  { query }: WorkspaceSymbolParams,
  signal: AbortSignal,
): Promise<SymbolInformation[]> => finishInSlices(search(session, query), signal);
