import type { Span } from "../../json/document";
import { spanAt } from "../../json/locate";
import { findCwe } from "../../model/catalog/cwe";
import type { CheckedFile } from "../../project/check-file";
import { degradationOf } from "../alpha3";
import { episodeIn } from "./episode-notes";
import { placeIn } from "./place";
import { nodesWith } from "./roles";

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

export const inlayNotes = (checked: CheckedFile): Note[] =>
  checked.kind === "episode" ? degradedTurns(checked) : namesAndIntents(checked);
