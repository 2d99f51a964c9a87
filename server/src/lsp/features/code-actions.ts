import {
  CodeActionKind,
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  WorkspaceEdit,
  type CodeAction,
  type CodeActionParams,
  type Command,
  type ServerCapabilities,
} from "vscode-languageserver/node";
import { finishInSlices } from "../../base/steps";
import { allSafeFixes, fixesWithin, type OfferedFix } from "../../features/authoring";
import type { Replacement } from "../../json/edit";
import type { OverlayFile } from "../../project/check-file";
import { locateFindings } from "../../rules/diagnostic";
import { FIX_ALL, toDiagnostic, toTextEdit } from "../convert";
import type { Session, View } from "../session";
import { sweepAction } from "./sweep-action";

function toWorkspaceEdit({ capabilities }: Session, { document }: View, changes: Replacement[]): WorkspaceEdit {
  const { uri, version } = document;
  const edits = changes.map((change) => toTextEdit(document, change));
  return capabilities.workspace?.workspaceEdit?.documentChanges
    ? { documentChanges: [{ textDocument: { uri, version }, edits }] }
    : { changes: { [uri]: edits } };
}

const toQuickFix = (session: Session, view: View, { title, safe, mends, changes }: OfferedFix): CodeAction => ({
  title,
  kind: CodeActionKind.QuickFix,
  isPreferred: safe,
  diagnostics: locateFindings(view.checked.document, mends).map(toDiagnostic),
  edit: toWorkspaceEdit(session, view, changes),
});

function fixAll(session: Session, view: View, overlay: OverlayFile): CodeAction[] {
  const changes = allSafeFixes(session.workspace, overlay);
  if (changes.length === 0) return [];
  return [{ title: "Apply all safe SecBench fixes", kind: FIX_ALL, edit: toWorkspaceEdit(session, view, changes) }];
}

async function literalActions(
  session: Session,
  { textDocument, range, context: { only } }: CodeActionParams,
  signal: AbortSignal,
): Promise<CodeAction[] | null> {
  const view = await session.view(textDocument.uri);
  if (!view) return null;
  const { checked, document } = view;
  if (checked.kind === "overlay" && checked.binding?.status === "missing") {
    // Its fix looks through every episode. Done here first, that holds up no other request.
    const hash = checked.draft.episode_ref?.source_hash?.toLowerCase() ?? "";
    await finishInSlices(session.workspace.episodeIndex(checked.repository).withHash(hash), signal);
  }

  const wants = (kind: string) => !only || only.some((each) => each === "" || `${kind}.`.startsWith(`${each}.`));
  const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];

  return [
    ...(wants(CodeActionKind.QuickFix)
      ? fixesWithin(checked, start, end).map((fix) => toQuickFix(session, view, fix))
      : []),
    ...(wants(FIX_ALL) && checked.kind === "overlay" ? fixAll(session, view, checked) : []),
    ...(only ? [] : sweepAction(session, view, start)),
  ];
}

const APPLY_FIX = "secbench.applyFix";

const takesLiterals = ({ capabilities }: Session) =>
  Boolean(capabilities.textDocument?.codeAction?.codeActionLiteralSupport);

/** A client without `codeActionLiteralSupport` takes only commands. It hands one back, and is then asked to make its edit. */
export async function codeActions(
  session: Session,
  params: CodeActionParams,
  signal: AbortSignal,
): Promise<CodeAction[] | Command[] | null> {
  if (takesLiterals(session)) return literalActions(session, params, signal);
  if (!session.capabilities.workspace?.applyEdit) return null;
  const { uri } = params.textDocument;
  const version = session.documents.get(uri)?.version;
  const actions = await literalActions(session, params, signal);
  return actions?.map(({ title, edit }) => ({ title, command: APPLY_FIX, arguments: [edit, uri, version] })) ?? null;
}

/** Says how code actions are offered to this client, and serves their command if it needs one. */
export function codeActionCapabilities(session: Session): ServerCapabilities {
  if (takesLiterals(session)) return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] } };
  const { connection, documents, capabilities } = session;
  if (!capabilities.workspace?.applyEdit) return {};
  connection.onExecuteCommand(async ({ command, arguments: given = [] }) => {
    const [edit, uri, version] = given as unknown[];
    if (command !== APPLY_FIX || !WorkspaceEdit.is(edit))
      throw new ResponseError(ErrorCodes.InvalidParams, `${command} is no fix of SecBench's.`);
    if (documents.get(String(uri))?.version !== version)
      throw new ResponseError(LSPErrorCodes.ContentModified, "The text has changed since this fix was offered.");
    await connection.workspace.applyEdit(edit);
    return null;
  });
  return { codeActionProvider: true, executeCommandProvider: { commands: [APPLY_FIX] } };
}
