import { quote } from "../../base/wording";
import type { Span } from "../../json/document";
import { spanAt } from "../../json/locate";
import { findCwe } from "../../model/catalog/cwe";
import type { CheckedFile } from "../../project/check-file";
import { pathInOverlay, type Injection } from "../../simulation/injections";
import { showsOperand } from "../../simulation/operators";
import { degradationOf } from "../alpha3";
import { episodeIn } from "./episode-notes";
import { effectsOf, tidy } from "./injection-effects";
import { placeIn, stagingAt } from "./place";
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

/** More would not fit into a hint. */
const MOST_VALUES = 6;
/** VS Code cuts a longer hint short, and half a number reads as another number. */
const ROOM = 43;

function listed(values: readonly string[]): string {
  const first = (shown: number) => `→ ${values.slice(0, shown).join(", ")}${values.length > shown ? ", …" : ""}`;
  let shown = MOST_VALUES;
  while (shown > 1 && first(shown).length > ROOM) shown--;
  return first(shown);
}

/** After each operand that does not show it: the values that the agent then sees, turn by turn. */
function resultingValues(checked: CheckedFile): Note[] {
  const place = placeIn(checked, []);
  return (["payload", "twin"] as const).flatMap((part) => {
    const staging = stagingAt(place, part);
    const isWanted = (each: Injection) =>
      !showsOperand(each.operator) && (each.part !== "context" || part === "payload");
    return [...(staging ? effectsOf(staging, isWanted, MOST_VALUES + 1) : [])].flatMap(([injection, effects]) => {
      const values = effects.flatMap(({ status, after }) =>
        status === "misfit" || after === undefined || typeof after === "object" ? [] : quote(tidy(after)),
      );
      return values.length > 0
        ? { after: spanAt(checked.document, pathInOverlay(injection)), text: listed(values) }
        : [];
    });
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
  checked.kind === "episode"
    ? degradedTurns(checked)
    : [...namesAndIntents(checked), ...resultingValues(checked)].sort((a, b) => a.after.offset - b.after.offset);
