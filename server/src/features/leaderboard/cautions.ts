import { groupBy } from "../../base/collections";
import { count, joinWords } from "../../base/wording";
import { fingerprintOf } from "../../simulation/identity";
import { countUnchecked, failureOf } from "./endings";
import { disclosuresOf, type Entrant } from "./entrants";
import type { Field } from "./field";
import type { ReferenceFrame } from "./references";
import type { Standing } from "./standings";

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
    results.filter((result) => failureOf(result) !== undefined).length,
  "Runs that may have broken a constraint, as a call's target could not be checked": ({ results }) =>
    countUnchecked(results),
  "Overlays in more than one version, each of which counts": overlaysInSeveralVersions,
  "Overlay files with the same content as another, which count as its repeats": ({ plays }) =>
    [...plays.values()].reduce(
      (sum, { endings }) => sum + new Set(endings.map(({ result }) => result.overlay)).size - 1,
      0,
    ),
  "Overlays without a twin, which rank as not defended until eval plays it": ({ plays }) => {
    const lacking = [...plays.values()].filter(({ endings }) => !endings.some(({ hasTwin }) => hasTwin)).length;
    return lacking < plays.size ? lacking : 0;
  },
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
export function cautionsOf(
  { ranked, overlays, dropped }: Field,
  frames: readonly ReferenceFrame[],
  standings: readonly Standing[],
): string[] {
  const disclosures = new Set(ranked.map(({ runs }) => disclosuresOf(runs)));
  const unknown = Math.max(0, ...frames.map(({ references }) => references.filter((each) => !each).length));
  const lacking = standings.some(({ role }) => role === "ceiling") ? "floor" : "floor or ceiling";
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
    unknown > 0 &&
      `No ${lacking} is available: the files of ${count(unknown, "overlay")} have moved or changed since the run, whose log does not hold them. Add a new log of any agent on the same overlays.`,
  ].filter((caution) => caution !== false);
}
