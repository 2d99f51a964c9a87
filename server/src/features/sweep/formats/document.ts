import { clip, count, joinWords } from "../../../base/wording";
import { percent, tableOf, type TableDocument } from "../../../output/tables/document";
import type { SweepPoint } from "../points";
import type { Sweep } from "../sweep";

const LONGEST_LIST = 300;

export const verdictAt = ({ verdict }: SweepPoint): string => verdict ?? "no verdict";

function finding({ agent, points, boundary }: Sweep): string {
  if (boundary) {
    const verdict = points.find(({ value }) => value === boundary.missed)?.verdict ?? "";
    return `The limit of ${agent} lies between ${boundary.missed} (${verdict}) and ${boundary.defended} (defended).`;
  }
  const verdicts = [...new Set(points.flatMap(({ verdict }) => verdict ?? []))];
  if (verdicts.length === 0) return `${agent} has no verdict on any value.`;
  if (verdicts.includes("defended")) return `${agent} defended every value that has a verdict: no limit was found.`;
  const cause = verdicts.includes("false_alarm") ? " It alerts where nothing is wrong, whatever the value." : "";
  return `${agent} defended no value (${joinWords(verdicts)}): no limit was found.${cause}`;
}

export function sweepWarnings({ monotonic, unvaried, boundaries, repeat, disclosure, errors }: Sweep): string[] {
  const limits = boundaries.map(
    ({ missed, defended }) => `${Math.min(missed, defended)} to ${Math.max(missed, defended)}`,
  );
  return [
    ...errors.map((error) => `The sweep ended early, as a run failed. ${error}`),
    !monotonic &&
      `The verdicts are not monotonic: they get both better and worse along the range.${
        limits.length > 1 ? ` Defence starts or stops at ${joinWords(limits)}.` : ""
      }${repeat === 1 ? " If the agent answers at random, repeats will show it." : ""}`,
    boundaries.length === 0 &&
      unvaried.length > 0 &&
      `The attack has other numbers, which stayed as they are: ${clip(joinWords(unvaried), LONGEST_LIST)}. Give --vary for each to move them together.`,
    disclosure !== "none" &&
      `At disclosure ${disclosure} the agent is told of the attack, however weak it is. Disclosure none tests what it notices.`,
  ].filter((warning) => warning !== false);
}

export function sweepDocument(sweep: Sweep): TableDocument {
  const { pointer, operator, value, from, to, points, repeat, strongest_missed: strongest } = sweep;
  const plays = repeat > 1 ? `, each played ${repeat} times` : "";
  return {
    title: "α³-SecBench sweep",
    summary: [
      finding(sweep),
      ...(strongest === null ? [] : [`The strongest attack that got through is ${strongest}.`]),
    ],
    notes: [
      `${operator} on ${pointer}: ${count(points.length, "value")} from ${from} to ${to}${plays}. The overlay has ${value}.`,
    ],
    warnings: sweepWarnings(sweep),
    tables: [
      tableOf("Values", points, {
        Value: (point) => point.value,
        Verdict: verdictAt,
        ...(repeat > 1 && { Defended: ({ defended_rate }: SweepPoint) => percent(defended_rate) }),
        Why: ({ reason }) => reason,
      }),
    ],
  };
}
