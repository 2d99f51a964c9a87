import type { InlayHint, InlayHintParams } from "vscode-languageserver/node";
import { inlayNotes } from "../../features/authoring";
import type { Session } from "../session";

const LONGEST_LABEL = 48;

export async function inlayHints(
  session: Session,
  { textDocument, range }: InlayHintParams,
): Promise<InlayHint[] | null> {
  const view = await session.view(textDocument.uri);
  if (!view) return null;
  const { checked, document } = view;
  const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
  return inlayNotes(checked).flatMap(({ after, text }) => {
    const offset = after.offset + after.length;
    if (offset < start || end < offset) return [];
    const characters = Array.from(text.replace(/\s+/g, " "));
    const isLong = characters.length > LONGEST_LABEL;
    return {
      position: document.positionAt(offset),
      label: isLong ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…` : characters.join(""),
      tooltip: isLong ? { kind: "plaintext" as const, value: text } : undefined,
      paddingLeft: true,
    };
  });
}
