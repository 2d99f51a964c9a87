import { CodeActionKind, type CancellationToken, type ServerCapabilities } from "vscode-languageserver/node";
import { hasOverlayName } from "../../model/overlay/overlay";
import { FIX_ALL } from "../convert";
import { answer } from "../requests/handler";
import type { Session } from "../session";
import type * as Handlers from "./handlers";

/** No finding needs the features' code, so it is loaded once the first ones are out. */
const PRELOAD_DELAY_MS = 100;
const REFRESH_DELAY_MS = 150;

const loadHandlers = () => import("./handlers");

type Handler<Params, Result> = (session: Session, params: Params, signal: AbortSignal) => Result | Promise<Result>;

/** An overlay's hints quote its episode, which an editor cannot know. */
function refreshHintsOnChange({ connection, capabilities, onDidChange }: Session): void {
  if (!capabilities.workspace?.inlayHint?.refreshSupport) return;
  let timer: NodeJS.Timeout | undefined;
  onDidChange(({ file }) => {
    if (file !== undefined && hasOverlayName(file)) return;
    clearTimeout(timer);
    timer = setTimeout(() => void connection.languages.inlayHint.refresh().catch(() => undefined), REFRESH_DELAY_MS);
  });
}

/** Registers the features of the Language Server Protocol, and says what the server can then do. */
export function registerFeatures(session: Session): ServerCapabilities {
  const { connection } = session;
  const lazily =
    <Params, Result>(pick: (handlers: typeof Handlers) => Handler<Params, Result>) =>
    (params: Params, token: CancellationToken) =>
      answer(token, async (signal) => pick(await loadHandlers())(session, params, signal));

  connection.onCompletion(lazily((all) => all.complete));
  connection.onCompletionResolve(lazily((all) => all.resolveCompletion));
  connection.onHover(lazily((all) => all.hover));
  connection.onCodeAction(lazily((all) => all.codeActions));
  connection.onCodeLens(lazily((all) => all.scoreLens));
  connection.onDefinition(lazily((all) => all.definition));
  connection.onReferences(lazily((all) => all.references));
  connection.onWorkspaceSymbol(lazily((all) => all.workspaceSymbols));
  connection.onDocumentLinks(lazily((all) => all.documentLinks));
  connection.languages.inlayHint.on(lazily((all) => all.inlayHints));
  connection.workspace.onWillRenameFiles(lazily((all) => all.willRenameFiles));
  refreshHintsOnChange(session);

  const firstOpening = session.documents.onDidOpen(() => {
    firstOpening.dispose();
    setTimeout(() => void loadHandlers(), PRELOAD_DELAY_MS).unref();
  });

  const filters = [
    { scheme: "file", pattern: { glob: "**/*.{json,jsonc,jsonl}", matches: "file" as const } },
    { scheme: "file", pattern: { glob: "**", matches: "folder" as const } },
  ];
  return {
    completionProvider: { triggerCharacters: ['"', "/", "-", "#"], resolveProvider: true },
    hoverProvider: true,
    codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
    codeLensProvider: {},
    definitionProvider: true,
    referencesProvider: true,
    workspaceSymbolProvider: true,
    documentLinkProvider: {},
    inlayHintProvider: true,
    workspace: { fileOperations: { willRename: { filters } } },
  };
}
