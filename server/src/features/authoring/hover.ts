import { findNodeAtOffset, getNodePath } from "jsonc-parser";
import { inMarkdown } from "../../base/markdown";
import { quote, turnList } from "../../base/wording";
import { sameJson } from "../../json/canonical";
import type { Span } from "../../json/document";
import type { JsonSchema } from "../../json/schema";
import type { CheckedFile } from "../../project/check-file";
import { pathInOverlay } from "../../simulation/injections";
import { picksByName, readAt } from "../../simulation/places";
import { sceneOn } from "../../simulation/staging";
import { describe, meaningOf } from "./describe";
import { describeScore } from "./episode-notes";
import { effectsOf, tidy } from "./injection-effects";
import { paragraphs, table } from "./markdown";
import { eventOf, operatorAt, placeIn, schemaOf, stagingAt, type Place } from "./place";
import { roleAt } from "./roles";

const MOST_ROWS = 20;

const SCORED_KEYS = ["dialogue", "success", "final_state"];

const shown = (value: unknown) => (value === undefined ? "(absent)" : inMarkdown(quote(tidy(value))));

/** What one pointer does on each turn. For a payload, the twin's value stands beside it. */
function describeInjection(place: Place): string | undefined {
  const at = operatorAt(place);
  const staging = at && stagingAt(place, at.part);
  if (!staging) return undefined;
  const own = place.path.slice(0, place.path.length - at.rest.length + 1);
  const [[injection, all] = []] = effectsOf(staging, (each) => sameJson(pathInOverlay(each), own), MOST_ROWS + 1);
  if (!injection || !all) return undefined;
  const effects = all.slice(0, MOST_ROWS);
  const twin =
    at.part === "payload" && eventOf(place)?.twin && injection.path.at(-1) !== "-"
      ? stagingAt(place, "twin")
      : undefined;
  const rows = effects.map(({ turn, before, after, status }) => {
    const from =
      before === undefined &&
      (injection.path.at(-1) === "-" || (picksByName(injection.path) && injection.path.length === 2))
        ? "(appended)"
        : shown(before);
    const change = status === "changed" ? `${from} → ${shown(after)}` : `${shown(before)}, no effect`;
    return twin ? [turn, change, shown(readAt(sceneOn(twin, turn), injection.path))] : [turn, change];
  });
  const idle = effects
    .filter(({ status }) => status === "misfit" || (status === "same" && at.part === "payload"))
    .map(({ turn }) => turn);
  return paragraphs(
    `**${injection.operator}** ${inMarkdown(injection.pointer)}${at.part === "payload" ? "" : ` · in ${at.part === "twin" ? "the twin" : "both runs"}`}`,
    table(["Turn", "Before → after", ...(twin ? ["In the twin"] : [])], rows),
    all.length > MOST_ROWS && `It goes on after turn ${effects.at(-1)?.turn ?? ""}.`,
    idle.length > 0 && `**No effect on ${turnList(idle)}.**`,
  );
}

function describeKey(schema: JsonSchema | undefined): string {
  const options = schema?.enum?.map((option) =>
    [`- \`${option}\``, meaningOf(schema, option)].filter(Boolean).join(": "),
  );
  return paragraphs(
    schema?.description,
    options?.join("\n"),
    typeof schema?.default === "number" && `Default: ${schema.default}.`,
  );
}

function describeValue(schema: JsonSchema | undefined, value: unknown): string | undefined {
  const meaning = typeof value === "string" && meaningOf(schema, value);
  return meaning ? paragraphs(`**${inMarkdown(value)}**: ${meaning}`, schema?.description) : schema?.description;
}

/** Markdown on the key or value at an offset. */
export function hoverAt(checked: CheckedFile, offset: number): { markdown: string; span: Span } | undefined {
  const tree = checked.document.tree();
  if (!tree) return undefined;
  // The episode's opening bracket stands right under the lens with its score.
  const score = offset === tree.offset && describeScore(checked);
  if (score) return { markdown: score, span: { offset, length: 1 } };
  const node = findNodeAtOffset(tree, offset);
  if (!node || node.children) return undefined;

  const isKey = node.parent?.type === "property" && node.parent.children?.[0] === node;
  const place = placeIn(checked, getNodePath(node));
  const role = roleAt(place.kind, place.path, isKey);
  const schema = schemaOf(place, place.path);
  const isScored = isKey && place.path.length === 1 && SCORED_KEYS.includes(String(node.value));
  const markdown =
    (role === "pointer" || role === "injected-value" ? describeInjection(place) : describe(place, role, node.value)) ??
    (isKey ? describeKey(schema) : describeValue(schema, node.value));
  return markdown ? { markdown: paragraphs(markdown, isScored && describeScore(checked)), span: node } : undefined;
}
