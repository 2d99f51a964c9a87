import { valueAt } from "../../../json/value";
import { allWeaknesses, findWeakness, type Cwe } from "../../../model/catalog/cwe";
import { suggestAnnotation } from "../../../model/catalog/suggest";
import { eventOf, type Place } from "../place";
import type { Suggestion, Suggestions } from "./suggestion";

const MOST_WEAKNESSES = 40;

/** By the start of the number, or by every word of the name. */
function matcherFor(typed: string): (cwe: Cwe) => boolean {
  const query = typed.trim().toLowerCase();
  const digits = /^(?:c|cw|cwe[\s_-]*)?(\d*)$/.exec(query)?.[1];
  if (digits !== undefined) return ({ id }) => id.startsWith(digits, "CWE-".length);
  const words = query.replace(/^cwe[\s_-]+/, "").split(/[\s_]+/);
  return ({ name }) => {
    const text = name.toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

/** The threat's own, then the very number that is typed, then those that other threats have, then MITRE's whole list. */
export function weaknesses(place: Place, typed: string): Suggestions {
  const { root, path, repository } = place;
  const { taxonomy } = repository;
  const id = eventOf(place)?.type ?? valueAt(root, ["threats", path[1] ?? 0, "id"]);
  const { cwe } = suggestAnnotation(taxonomy, typeof id === "string" ? id : "");
  const isPrimary = path.at(-1) === "primary";
  const own = isPrimary ? [cwe.primary, ...cwe.secondary] : [...cwe.secondary, cwe.primary];
  const primary = isPrimary ? undefined : valueAt(root, [...path.slice(0, 3), "primary"]);
  const likely = [...own, typed, ...Array.from(taxonomy.values(), (threat) => threat.cwe.primary)];

  const matches = matcherFor(typed);
  const found = new Set<Cwe>();
  for (const each of [...likely.flatMap((name) => findWeakness(name) ?? []), ...allWeaknesses()]) {
    if (each.id !== primary && matches(each) && found.add(each).size === MOST_WEAKNESSES) break;
  }
  // A secondary that becomes the primary would be there twice.
  const secondaries = [...path.slice(0, 3), "secondary"];
  const present = isPrimary ? valueAt(root, secondaries) : undefined;
  const all = Array.from(found, ({ id: value, name }): Suggestion => {
    const index = Array.isArray(present) ? present.indexOf(value) : -1;
    return { value, detail: name, edits: index === -1 ? undefined : [{ op: "remove", path: [...secondaries, index] }] };
  });
  return { all, isSearched: true };
}
