import { didYouMean, nearest, quote, turnList } from "../../base/wording";
import type { Episode } from "../../model/episode/episode";
import { pointersOf, type Trace } from "../../simulation/effects";
import { canActOn, OPERATORS } from "../../simulation/operators";
import { removeFix, renameFix } from "../rule";
import { injectionPath, type OverlayRule } from "./subject";

/** Why an injection did nothing on the turns where it did nothing. */
export function whyInert({ injection, effects }: Trace): string {
  const seen = effects.find(({ changed, before }) => !changed && before !== undefined)?.before;
  if (seen === undefined) return "the observation has no such place";
  if (OPERATORS[injection.operator].needs === "place") return "it already has this value";
  if (!canActOn(injection.operator, seen)) return `${injection.operator} needs a number, and it is ${quote(seen)}`;
  return `${injection.operator} by ${quote(injection.operand)} leaves ${quote(seen)} as it is`;
}

/** Pointers that the operator could act on: those with the same last key, else those spelt alike. */
function nearestPointers(episode: Episode, { injection, effects }: Trace): string[] {
  const { operator, pointer, start_turn, end_turn } = injection;
  if (effects.some(({ before }) => before !== undefined && canActOn(operator, before))) return [];
  const usable = [...pointersOf(episode, start_turn, end_turn)]
    .filter(([, values]) => [...values.values()].some((value) => canActOn(operator, value)))
    .map(([candidate]) => candidate);
  const lastKey = pointer.slice(pointer.lastIndexOf("/"));
  const moved = /^\/\D/.test(lastKey) ? usable.filter((candidate) => candidate.endsWith(lastKey)) : [];
  return [...new Set([...moved, ...nearest(pointer, usable, 3)])].slice(0, 3);
}

/** Searching for near pointers is slow, and a file with very many inert ones has another problem than typos. */
const MOST_ADVISED = 20;

export const inertPayload: OverlayRule = {
  id: "inert-payload",
  level: "warning",
  summary: "A pointer that changes nothing on any turn of the window.",
  details: "`drift` and `scale` act only on numbers that are there, and `set` not on an index that is missing.",
  fix: "Choice: the nearest pointer, or remove it.",
  check({ traces, episode }, findings) {
    let advised = 0;
    for (const trace of traces) {
      const { injection, effects } = trace;
      if (!episode || effects.some(({ changed }) => changed)) continue;
      const path = injectionPath(injection);
      const near = advised++ < MOST_ADVISED ? nearestPointers(episode, trace) : [];
      findings.report({
        path,
        anchor: "key",
        message: `${quote(injection.pointer)} changes nothing on ${turnList(effects.map(({ turn }) => turn))}: ${whyInert(trace)}.${didYouMean(near.slice(0, 1))}`,
        fixes: () => [...near.map((pointer) => renameFix(path, pointer)), removeFix(path, quote(injection.pointer))],
      });
    }
  },
};
