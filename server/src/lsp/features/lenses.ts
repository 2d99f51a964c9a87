import type { CodeLens, CodeLensParams } from "vscode-languageserver/node";
import { scoreHeadline } from "../../features/authoring";
import { toRange } from "../convert";
import type { Session } from "../session";

export async function scoreLens(session: Session, { textDocument }: CodeLensParams): Promise<CodeLens[] | null> {
  const view = await session.view(textDocument.uri);
  const title = view && scoreHeadline(view.checked);
  if (!title) return null;
  // A lens without a command's name is plain text.
  return [{ range: toRange(view.document, { offset: 0, length: 0 }), command: { title, command: "" } }];
}
