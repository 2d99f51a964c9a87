import { CodeActionKind, type CodeAction, type CodeActionParams, type WorkspaceEdit } from "vscode-languageserver/node";
import { finishInSlices } from "../../base/steps";
import { allSafeFixes, fixesWithin, type OfferedFix } from "../../features/authoring";
import type { Replacement } from "../../json/edit";
import type { OverlayFile } from "../../project/check-file";
import { locateFindings } from "../../rules/diagnostic";
import { FIX_ALL, toDiagnostic, toTextEdit } from "../convert";
import type { Session, View } from "../session";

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

export async function codeActions(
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
  ];
}
