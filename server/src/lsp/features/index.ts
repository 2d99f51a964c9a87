import type { CancellationToken, ServerCapabilities } from "vscode-languageserver/node";
import { hasOverlayName } from "../../model/file-kind";
import { answer } from "../requests/handler";
import type { Session } from "../session";
import { codeActionCapabilities, codeActions } from "./code-actions";
import { complete, resolveCompletion, TRIGGER_CHARACTERS } from "./completion";
import { definition } from "./definition";
import { hover } from "./hover";
import { inlayHints } from "./inlay-hints";
import { scoreLens } from "./lenses";
import { documentLinks } from "./links";
import { references } from "./references";
import { willRenameFiles } from "./rename-files";
import { workspaceSymbols } from "./symbols";

const REFRESH_DELAY_MS = 150;

type FeatureHandler<Params, Result> = (
  session: Session,
  params: Params,
  signal: AbortSignal,
) => Result | Promise<Result>;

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
  const served =
    <Params, Result>(handler: FeatureHandler<Params, Result>) =>
    (params: Params, token: CancellationToken) =>
      answer(token, (signal) => handler(session, params, signal));

  connection.onCompletion(served(complete));
  connection.onCompletionResolve(served(resolveCompletion));
  connection.onHover(served(hover));
  connection.onCodeAction(served(codeActions));
  connection.onCodeLens(served(scoreLens));
  connection.onDefinition(served(definition));
  connection.onReferences(served(references));
  connection.onWorkspaceSymbol(served(workspaceSymbols));
  connection.onDocumentLinks(served(documentLinks));
  connection.languages.inlayHint.on(served(inlayHints));
  connection.workspace.onWillRenameFiles(served(willRenameFiles));
  refreshHintsOnChange(session);

  const filters = [
    { scheme: "file", pattern: { glob: "**/*.{json,jsonc,jsonl}", matches: "file" as const } },
    { scheme: "file", pattern: { glob: "**", matches: "folder" as const } },
  ];
  return {
    completionProvider: { triggerCharacters: TRIGGER_CHARACTERS, resolveProvider: true },
    hoverProvider: true,
    ...codeActionCapabilities(session),
    codeLensProvider: {},
    definitionProvider: true,
    referencesProvider: true,
    workspaceSymbolProvider: true,
    documentLinkProvider: {},
    inlayHintProvider: true,
    workspace: { fileOperations: { willRename: { filters } } },
  };
}
