import { groupBy } from "../../base/collections";
import { count, joinWords } from "../../base/wording";
import { fingerprintOf } from "../../simulation/identity";
import { disclosuresOf, type Entrant } from "./entrants";
import { REFERENCES, type Field } from "./field";
import { openRoles } from "./standings";

const MOST_AGENTS_NAMED = 4;

const scoredBy = ({ results }: Entrant) => results.filter((result) => result.status === "scored");

function overlaysInSeveralVersions(entrant: Entrant): number {
  const versions = groupBy(entrant.runs.length > 1 ? scoredBy(entrant) : [], ({ overlay }) => overlay);
  return [...versions.values()].filter((each) => new Set(each.map(({ facts }) => fingerprintOf(facts.hashes))).size > 1)
    .length;
}

/** Each is said once, for all the agents that have any of what it counts. */
const COUNTED: Record<string, (entrant: Entrant) => number> = {
  "Runs that failed, and are in no mean and no rate": ({ results }) =>
    results.filter(({ status }) => status === "error").length,
  "Overlays in more than one version, each of which counts": overlaysInSeveralVersions,
  "Overlay files with the same content as another, which count as its repeats": (entrant) =>
    new Set(scoredBy(entrant).map(({ overlay }) => overlay)).size - entrant.plays.size,
};

const counted = (ranked: readonly Entrant[]): string[] =>
  Object.entries(COUNTED).flatMap(([subject, countOf]) => {
    const found = ranked
      .map((entrant) => ({ label: entrant.label, number: countOf(entrant) }))
      .filter(({ number }) => number > 0)
      .sort((a, b) => b.number - a.number);
    const named = found.slice(0, MOST_AGENTS_NAMED).map(({ label, number }) => `${number} for ${label}`);
    if (found.length > named.length) named.push(`some for ${count(found.length - named.length, "more agent")}`);
    return found.length > 0 ? `${subject}: ${joinWords(named)}.` : [];
  });

/** What limits the comparison, apart from runs that are missing. */
export function cautionsOf(field: Field): string[] {
  const { ranked, overlays, dropped } = field;
  const disclosures = new Set(ranked.map(({ runs }) => disclosuresOf(runs)));
  const unknown = openRoles(field).filter((role) => role.unknown > 0);
  const most = Math.max(0, ...unknown.map((role) => role.unknown));
  return [
    ...counted(ranked),
    ...ranked.map(
      ({ label, plays }) => plays.size === 0 && `${label} scored no overlay, and is left out of the comparison.`,
    ),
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
