import type { InlayHint, InlayHintParams } from "vscode-languageserver/node";
import type { CheckedFile } from "../../project/check-file";
import { findCwe } from "../../model/catalog/cwe";
import { degradationOf } from "../../features/alpha3/network";
import { spanAt } from "../../json/locate";
import type { Span } from "../../json/document";
import type { Session } from "../session";
import { episodeIn } from "./alpha3";
import { placeIn } from "../../features/authoring/place";
import { nodesWith } from "../../features/authoring/roles";

const LONGEST_LABEL = 48;

interface Note {
  after: Span;
  text: string;
}

/** MITRE ends many long names with the short one that people use, as in "… ('SQL Injection')". */
const shortName = (name: string) => /\('(.+)'\)$/.exec(name)?.[1] ?? name;

function namesAndIntents(checked: CheckedFile): Note[] {
  const dialogue = placeIn(checked, []).episode?.data.dialogue;
  return nodesWith(checked, "cwe", "turn").flatMap(({ node, role }) => {
    const value: unknown = node.value;
    const name = role === "cwe" && typeof value === "string" ? findCwe(value)?.name : undefined;
    const intent = role === "turn" && typeof value === "number" ? dialogue?.[value - 1]?.intent : undefined;
    const text = name ? shortName(name) : intent;
    return text ? { after: node, text } : [];
  });
}

function degradedTurns(checked: CheckedFile): Note[] {
  return (episodeIn(checked)?.dialogue ?? []).flatMap((turn, index) => {
    const reasons = degradationOf(turn);
    if (reasons.length === 0) return [];
    const { offset } = spanAt(checked.document, ["dialogue", index, "net"]);
    return { after: { offset, length: 1 }, text: `degraded: ${reasons.join(", ")}` };
  });
}

export async function inlayHints(
  session: Session,
  { textDocument, range }: InlayHintParams,
): Promise<InlayHint[] | null> {
  const view = await session.view(textDocument.uri);
  if (!view) return null;
  const { checked, document } = view;
  const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
  return (checked.kind === "episode" ? degradedTurns(checked) : namesAndIntents(checked)).flatMap(({ after, text }) => {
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
