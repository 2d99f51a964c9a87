import { findNodeAtOffset, getNodePath } from "jsonc-parser";
import { inMarkdown } from "../../base/markdown";
import { quote, turnList } from "../../base/wording";
import type { Span } from "../../json/document";
import type { JsonSchema } from "../../json/schema";
import type { CheckedFile } from "../../project/check-file";
import { traceInjections } from "../../simulation/effects";
import { injectionsOf } from "../../simulation/inject";
import { describe, meaningOf } from "./describe";
import { describeScore } from "./episode-notes";
import { paragraphs, table } from "./markdown";
import { placeIn, schemaOf, type Place } from "./place";
import { roleAt } from "./roles";

const MOST_ROWS = 20;

const SCORED_KEYS = ["dialogue", "success", "final_state"];

const shown = (value: unknown) => (value === undefined ? "(absent)" : inMarkdown(quote(value)));

/** What one pointer of a payload does on each turn, after the injections that come before it. */
function describeInjection({ overlay, episode, path: [, event, , operator, pointer] }: Place): string | undefined {
  if (!episode) return undefined;
  const trace = traceInjections(episode, injectionsOf(overlay.attack_plan ?? [])).find(
    ({ injection }) => injection.event === event && injection.operator === operator && injection.pointer === pointer,
  );
  if (!trace?.effects.length) return undefined;
  const { injection, effects } = trace;
  const idle = effects.filter(({ changed }) => !changed).map(({ turn }) => turn);
  const rows = effects.slice(0, MOST_ROWS).map(({ turn, before, after, changed }) => {
    // Sums of decimals end in noise such as 0.30000000000000004.
    const result = typeof after === "number" ? Number(after.toPrecision(12)) : after;
    const from = injection.path.at(-1) === "-" ? "(appended)" : shown(before);
    return [turn, changed ? `${from} → ${shown(result)}` : `${shown(before)}, no effect`];
  });
  return paragraphs(
    `**${injection.operator}** ${inMarkdown(injection.pointer)}`,
    table(["Turn", "Before → after"], rows),
    effects.length > MOST_ROWS && `The window goes on to turn ${effects.at(-1)?.turn ?? ""}.`,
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
