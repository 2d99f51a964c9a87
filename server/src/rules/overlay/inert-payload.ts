import { describeTurns, didYouMean, nearest, quote, slipFor } from "../../base/wording";
import { member, valueAt } from "../../json/value";
import type { EventWindow } from "../../model/overlay/overlay";
import { pointersOf, type PointerValues } from "../../simulation/effects";
import { pathInOverlay, type Injection } from "../../simulation/injections";
import { canActOn, OPERATORS } from "../../simulation/operators";
import { removeFix, renameFix, setFix, type Fix, type Report } from "../rule";
import { OverlaySubject, type OverlayRule } from "./subject";
import type { Trace } from "./traces";

const NEEDS = { place: "a place", value: "a value", number: "a number", string: "a text" };

/** Why an injection did nothing on the turns where it did nothing. */
export function whyInert({ injection: { operator, operand }, idleOn, misfit, hasMetTarget }: Trace): string {
  const { needs, operand: kind } = OPERATORS[operator];
  const seen = idleOn?.before;
  if (kind === "pointer" && misfit > 0) return `the observation has no ${quote(operand)}, or no such place`;
  if (!idleOn) return needs === "place" ? "it already has this value" : "the value is the same without it";
  if (seen === undefined) return "the observation has no such place";
  if (!canActOn(operator, seen)) return `${operator} needs ${NEEDS[needs]}, and it is ${quote(seen)}`;
  if (idleOn.status === "misfit" && hasMetTarget) return "the earlier turn has no such place";
  return needs === "place"
    ? "it already has this value"
    : `${operator} by ${quote(operand)} leaves ${quote(seen)} as it is`;
}

/** Where a finding on an injection stands: on its key, or in a list on its pointer. */
export const placeOfInjection = (injection: Injection): Pick<Report, "path" | "anchor"> => ({
  path: pathInOverlay(injection),
  anchor: injection.item === undefined ? "key" : undefined,
});

/** None where the operator has that pointer already, as the key would then be there twice. */
export function repointFix({ overlay }: OverlaySubject, injection: Injection, pointer: string): Fix[] {
  const path = pathInOverlay(injection);
  const operands = valueAt(overlay, path.slice(0, -1));
  if (Array.isArray(operands)) return operands.includes(pointer) ? [] : [setFix(path, pointer)];
  return member(operands, pointer) === undefined ? [renameFix(path, pointer)] : [];
}

/** Pointers that the operator could act on: those that it is a slip for, else those with its last key or spelt alike. */
function nearestPointers({ operator, pointer }: Injection, all: PointerValues): string[] {
  const usable = [...all]
    .filter(([, values]) => [...values.values()].some((value) => canActOn(operator, value)))
    .map(([candidate]) => candidate);
  const alike = nearest(pointer, usable, 3);
  const slips = alike.filter((candidate) => slipFor(pointer, [candidate]));
  if (slips.length > 0) return slips;
  const lastKey = pointer.slice(pointer.lastIndexOf("/"));
  const moved = /^\/\D/.test(lastKey) ? usable.filter((candidate) => candidate.endsWith(lastKey)) : [];
  return [...new Set([...moved, ...alike])].slice(0, 3);
}

/** Searching for near pointers is slow, and a file with very many inert ones has another problem than typos. */
const MOST_ADVISED = 20;

export const inertPayload: OverlayRule = {
  id: "inert-payload",
  level: "warning",
  summary: "A pointer that changes nothing on any turn of the window.",
  details:
    "An operator does nothing where its source or target is absent or of the wrong type. In a `twin` or in `context`, writing the value that is there already is no fault.",
  fix: "Choice: the nearest pointer, or remove it.",
  check(subject, findings) {
    const staging = subject.staging();
    if (!staging) return;
    const windowOf = (event: number | undefined) =>
      event === undefined ? undefined : (subject.overlay.attack_plan?.[event] as EventWindow);
    // The operators of an event all meet the same observation. Those of `context` do not.
    const known = new Map<number | string, PointerValues>();
    const pointersFor = (injection: Injection) => {
      const key = injection.event ?? injection.operator;
      const pointers = known.get(key) ?? pointersOf(staging, injection, windowOf(injection.event));
      known.set(key, pointers);
      return pointers;
    };
    let advised = 0;
    for (const trace of subject.traces()) {
      const { injection, changed, same, idle, hasMetTarget } = trace;
      if (changed > 0 || (same > 0 && injection.part !== "payload")) continue;
      const found = !hasMetTarget && advised++ < MOST_ADVISED ? nearestPointers(injection, pointersFor(injection)) : [];
      // If the nearest pointer is there already, this one is a stray copy of it, and no slip for a further one.
      const near = found[0] !== undefined && repointFix(subject, injection, found[0]).length === 0 ? [] : found;
      const place = placeOfInjection(injection);
      findings.report({
        ...place,
        message: `${quote(injection.pointer)} changes nothing on ${idle.length > 0 && same * trace.misfit === 0 ? describeTurns(idle) : "any turn"}: ${whyInert(trace)}.${didYouMean(near.slice(0, 1))}`,
        fixes: () => [
          ...near.flatMap((pointer) => repointFix(subject, injection, pointer)),
          removeFix(place.path, quote(injection.pointer)),
        ],
      });
    }
  },
};
