import { InputError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { decode } from "../io/files";
import { replaceFile } from "../io/write";
import { parseDocument, type JsonDocument } from "../json/document";
import { applyTextEdits, combinedTextEdits, type Replacement } from "../json/edit";
import type { Finding } from "../rules/rule";
import { checkOverlayText, type OverlayFile } from "./check-file";
import type { Workspace } from "./workspace";

/** One fix can uncover the next, as when `"cwe-345"` turns out to be a duplicate. */
const MOST_PASSES = 50;
const BYTE_ORDER_MARK = "\ufeff";

/** The safe fixes that do not touch each other. The others get their turn in the next pass. */
function independentFixes(document: JsonDocument, findings: readonly Finding[]): Replacement[][] {
  const fixes = findings
    .flatMap((finding) => finding.fixes?.().find(({ safe }) => safe) ?? [])
    .map(({ edits }) => combinedTextEdits(document, edits))
    .filter((edits) => edits.length > 0)
    .map((edits) => ({
      edits,
      start: Math.min(...edits.map(({ offset }) => offset)),
      end: Math.max(...edits.map(({ offset, length }) => offset + length)),
    }))
    .sort((a, b) => a.start - b.start);
  let free = -1;
  return fixes.flatMap(({ edits, start, end }) => {
    if (start <= free) return [];
    free = end;
    return [edits];
  });
}

/** The overlay with every safe fix applied, checked again. Nothing is written, and broken text is never touched. */
export function applySafeFixes(workspace: Workspace, overlay: OverlayFile): { overlay: OverlayFile; fixed: number } {
  let fixed = 0;
  for (let pass = 0; pass < MOST_PASSES && overlay.document.errors.length === 0; pass++) {
    // Which of two equal keys a fix would mean is not certain.
    const fixes =
      overlay.document.duplicateKeys().length > 0 ? [] : independentFixes(overlay.document, overlay.findings);
    if (fixes.length === 0) break;
    overlay = checkOverlayText(
      workspace,
      overlay.file,
      parseDocument(applyTextEdits(overlay.document.text, fixes.flat())),
    );
    fixed += fixes.length;
  }
  return { overlay, fixed };
}

/** Replaces an overlay's text, keeping its byte-order mark, unless someone has changed the file since it was read. */
export function saveOverlay({ files }: Workspace, { file, document }: OverlayFile, text: string): void {
  const stored = files.read(file, LIMITS.overlayBytes);
  if (decode(stored) !== document.text)
    throw new InputError(`${file} changed while it was being checked. Run the command again.`);
  replaceFile(file, (stored[0] === 0xef ? BYTE_ORDER_MARK : "") + text);
}
