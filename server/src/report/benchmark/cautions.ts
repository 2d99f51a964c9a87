import { count, joinWords } from "../../json/wording";
import { overlayKey } from "./entrants";
import { REFERENCES, type Contestant, type Field } from "./field";
import { groupBy } from "./group";
import { openRoles } from "./standings";

function ofContestant({ label, results, plays, runs }: Contestant): (string | false)[] {
  const errors = results.filter(({ status }) => status === "error").length;
  const versions = groupBy(runs.length > 1 ? results : [], ({ overlay }) => overlay);
  const changed = [...versions.values()].filter(
    (each) => new Set(each.flatMap(({ facts }) => (facts ? overlayKey(facts.hashes) : []))).size > 1,
  ).length;
  const scored = results.filter((result) => result.status === "scored");
  const copies = new Set(scored.map(({ overlay }) => overlay)).size - plays.size;
  const taxonomies = new Set(scored.map(({ facts }) => facts.hashes.taxonomy)).size;
  return [
    copies > 0 &&
      `${label}: ${count(copies, "overlay file")} had the same content as another. Copies count as repeats.`,
    taxonomies > 1 && `${label}: its overlays were played under ${taxonomies} different taxonomies.`,
    errors > 0 && `${label}: ${errors} of ${count(results.length, "run")} failed. Errors are in no mean and no rate.`,
    plays.size === 0 && `${label} scored no overlay, and is left out of the comparison.`,
    changed > 0 &&
      `${label}: its logs hold ${count(changed, "overlay")} in more than one version. Each version counts as an overlay of its own.`,
  ];
}

/** What limits the comparison, apart from runs that are missing. */
export function cautionsOf(field: Field): string[] {
  const { contestants, overlays, dropped } = field;
  const disclosures = new Set(contestants.map(({ header }) => header.disclosure));
  const unknown = openRoles(field).filter((role) => role.unknown > 0);
  const most = Math.max(0, ...unknown.map((role) => role.unknown));
  return [
    ...contestants.flatMap(ofContestant),
    dropped > 0 &&
      (overlays.length === 0
        ? "No overlay was scored by all agents, so they cannot be compared. Each needs the same overlays, episodes, taxonomy and tool classes."
        : `${dropped} of ${count(dropped + overlays.length, "overlay")} dropped: agents are compared only on those that all of them scored.`),
    disclosures.size > 1 &&
      `The agents were not told the same about each attack: their disclosures are ${joinWords([...disclosures])}.`,
    unknown.length > 0 &&
      `No ${joinWords(
        unknown.map(({ role }) => role),
        "or",
      )} is available: the files of ${count(most, "overlay")} have moved or changed since the run. Add a log of ${joinWords(unknown.map(({ role }) => REFERENCES[role]))} on the same overlays.`,
  ].filter((caution) => caution !== false);
}
