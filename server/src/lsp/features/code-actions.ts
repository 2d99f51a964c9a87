import { CodeActionKind, type CodeAction, type CodeActionParams, type WorkspaceEdit } from "vscode-languageserver/node";
import type { OverlayFile } from "../../project/check-file";
import { applySafeFixes } from "../../project/fix";
import { applyTextEdits, combinedTextEdits, difference, type TextEdit } from "../../json/edit";
import { spanAt } from "../../json/locate";
import { locateFindings } from "../../rules/diagnostic";
import type { Finding, Fix } from "../../rules/rule";
import { canSuppress, suppressionFix } from "../../rules/suppressions";
import { finishInSlices } from "../../base/steps";
import { FIX_ALL, toDiagnostic, toTextEdit } from "../convert";
import type { Session, View } from "../session";

/** A selection may span thousands of findings, and the text is parsed again for each edit that is combined. */
const MOST_FINDINGS = 50;
const REASON_TO_WRITE = "TODO: say why";

function toWorkspaceEdit({ capabilities }: Session, { document }: View, changes: TextEdit[]): WorkspaceEdit {
  const { uri, version } = document;
  const edits = changes.map((change) => toTextEdit(document, change));
  return capabilities.workspace?.workspaceEdit?.documentChanges
    ? { documentChanges: [{ textDocument: { uri, version }, edits }] }
    : { changes: { [uri]: edits } };
}

function quickFixes(session: Session, view: View, findings: Finding[]): CodeAction[] {
  const { document, kind } = view.checked;
  const diagnostics = locateFindings(document, findings).map(toDiagnostic);
  const actionFor = ({ title, safe, edits }: Fix, mends: (finding: Finding) => boolean): CodeAction[] => {
    const changes = combinedTextEdits(document, edits);
    if (changes.length === 0) return [];
    return [
      {
        title,
        kind: CodeActionKind.QuickFix,
        isPreferred: safe,
        diagnostics: diagnostics.filter((_, index) => mends(findings[index] as Finding)),
        edit: toWorkspaceEdit(session, view, changes),
      },
    ];
  };

  const fixes = findings.flatMap((finding) =>
    (finding.fixes?.() ?? []).flatMap((fix) => actionFor(fix, (each) => each === finding)),
  );
  const canIgnore = kind === "overlay" && document.errors.length === 0;
  const rules = canIgnore ? [...new Set(findings.map(({ rule }) => rule))].filter(canSuppress) : [];
  return [
    ...fixes,
    ...rules.flatMap((rule) => actionFor(suppressionFix(rule, REASON_TO_WRITE), (each) => each.rule === rule)),
  ];
}

/** The same result as `lint --fix`: one small edit for each fix or, where one fix uncovers another, the part that differs. */
function fixAll(session: Session, view: View, overlay: OverlayFile): CodeAction[] {
  const { document, findings } = overlay;
  const wanted = applySafeFixes(session.workspace, overlay).overlay.document.text;
  if (wanted === document.text) return [];
  const edits = findings.flatMap((finding) => finding.fixes?.().find(({ safe }) => safe)?.edits ?? []);
  const separate = combinedTextEdits(document, edits.slice(0, MOST_FINDINGS));
  const changes = applyTextEdits(document.text, separate) === wanted ? separate : [difference(document.text, wanted)];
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
  const touched = checked.findings.filter(({ span, path, anchor }) => {
    const { offset, length } = span ?? spanAt(checked.document, path, anchor);
    return offset <= end && start <= offset + length;
  });
  return [
    ...(wants(CodeActionKind.QuickFix) ? quickFixes(session, view, touched.slice(0, MOST_FINDINGS)) : []),
    ...(wants(FIX_ALL) && checked.kind === "overlay" ? fixAll(session, view, checked) : []),
  ];
}
