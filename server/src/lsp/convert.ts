import {
  DiagnosticSeverity,
  type Diagnostic as LspDiagnostic,
  type Range,
  type TextEdit,
} from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { rulePageUri } from "../features/authoring";
import type { Span } from "../json/document";
import type { Replacement } from "../json/edit";
import type { Diagnostic } from "../rules/diagnostic";

/** The kind of code action that an editor can run on save. */
export const FIX_ALL = "source.fixAll.secbench";

export const toRange = (document: TextDocument, { offset, length }: Span): Range => ({
  start: document.positionAt(offset),
  end: document.positionAt(offset + length),
});

export const toTextEdit = (document: TextDocument, edit: Replacement): TextEdit => ({
  range: toRange(document, edit),
  newText: edit.text,
});

export const toDiagnostic = ({
  rule,
  severity,
  message,
  line,
  column,
  endLine,
  endColumn,
}: Diagnostic): LspDiagnostic => ({
  source: "secbench",
  code: rule,
  codeDescription: { href: rulePageUri(rule) },
  severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
  message,
  range: { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } },
});
