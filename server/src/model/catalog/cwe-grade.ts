import { findWeakness, parentsOf, type Cwe } from "./cwe";

export const CWE_CREDITS = { exact: 1, parent_child: 0.8, related: 0.4, none: 0 };

export type CweGrade = keyof typeof CWE_CREDITS;

const isChildOf = (child: Cwe, parent: Cwe) => child.parents.includes(parent.number);
const isGrandchildOf = (child: Cwe, ancestor: Cwe) => parentsOf(child).some((parent) => isChildOf(parent, ancestor));
const isPeerOf = (a: Cwe, b: Cwe) => a.peers.includes(b.number);
/** Nearly everything shares a Pillar, so that says nothing. */
const areSiblings = (a: Cwe, b: Cwe) =>
  parentsOf(a).some((parent) => parent.abstraction !== "Pillar" && isChildOf(b, parent));

/** The best grade that `guess` earns against any of the true weaknesses. */
export function gradeCwe(guess: string | number | undefined, truth: readonly string[]): CweGrade {
  const named = guess === undefined ? undefined : findWeakness(guess);
  if (!named) return "none";
  if (truth.includes(named.id)) return "exact";
  const weaknesses = truth.flatMap((id) => findWeakness(id) ?? []);
  const holds = (relation: (a: Cwe, b: Cwe) => boolean) =>
    weaknesses.some((each) => relation(named, each) || relation(each, named));

  if (holds(isChildOf)) return "parent_child";
  return holds(isGrandchildOf) || holds(areSiblings) || holds(isPeerOf) ? "related" : "none";
}
