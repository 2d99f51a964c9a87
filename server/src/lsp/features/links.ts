import type { DocumentLink, DocumentLinkParams } from "vscode-languageserver/node";
import { nodesWith, rulePageUri } from "../../features/authoring";
import { cweUrl, findCwe } from "../../model/catalog/cwe";
import { RULE_IDS } from "../../rules/registry";
import { toRange } from "../convert";
import type { Session } from "../session";

function targetOf(isRule: boolean, id: string): Omit<DocumentLink, "range"> | undefined {
  if (isRule) return RULE_IDS.includes(id) ? { target: rulePageUri(id), tooltip: "Read about this rule" } : undefined;
  const cwe = findCwe(id);
  return cwe && { target: cweUrl(cwe), tooltip: "Open at MITRE" };
}

export async function documentLinks(
  session: Session,
  { textDocument }: DocumentLinkParams,
): Promise<DocumentLink[] | null> {
  const view = await session.view(textDocument.uri);
  if (!view || view.checked.kind === "episode") return null;
  return nodesWith(view.checked, "cwe", "rule").flatMap(({ node, role }) => {
    const link = node.type === "string" && targetOf(role === "rule", String(node.value));
    return link ? { ...link, range: toRange(view.document, { offset: node.offset + 1, length: node.length - 2 }) } : [];
  });
}
