import type { Hover, HoverParams } from "vscode-languageserver/node";
import { hoverAt } from "../../features/authoring";
import { toRange } from "../convert";
import type { Session } from "../session";
import { toMarkup } from "./markup";

export async function hover(session: Session, { textDocument, position }: HoverParams): Promise<Hover | null> {
  const view = await session.view(textDocument.uri);
  const found = view && hoverAt(view.checked, view.document.offsetAt(position));
  if (!found) return null;
  const formats = session.capabilities.textDocument?.hover?.contentFormat;
  return { contents: toMarkup(found.markdown, formats), range: toRange(view.document, found.span) };
}
