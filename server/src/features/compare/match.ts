import { groupBy } from "../../base/collections";
import { joinWords } from "../../base/wording";
import type { Workspace } from "../../project/workspace";
import { changedParts } from "../../simulation/identity";
import { failureOf, reasonOf, worstOf, type Ending, type LoggedPlays } from "../leaderboard";
import { findRecordedOverlay, resultKey, trialKey, trialsOf } from "../runs";
import { isSampledAlike, sampleOf } from "./sample";
import { hasTwins } from "./shift";
import type { ComparedRun } from "./sides";

/** An overlay that is listed apart, as its two verdicts cannot be compared. Part of the JSON output. */
export interface Unmatched {
  overlay: string;
  /** The worst verdict on each side, if there is one. */
  old: Ending | null;
  new: Ending | null;
  reason: string;
}

export interface Matching {
  /** The same test at the same disclosure, under whatever name. */
  pairs: [old: LoggedPlays, now: LoggedPlays][];
  changed: Unmatched[];
  added: Unmatched[];
  removed: Unmatched[];
  /** What the new run should have scored and did not, wholly or in part. */
  unscored: Unmatched[];
}

export const nameOf = (plays: LoggedPlays): string => worstOf(plays).result.overlay;

const namesOf = ({ endings }: LoggedPlays) => [...new Set(endings.map(({ result }) => result.overlay))];

function unmatched(
  overlay: string,
  old: LoggedPlays | undefined,
  now: LoggedPlays | undefined,
  why: string,
): Unmatched {
  const [before, after] = [old && worstOf(old), now && worstOf(now)];
  const harm = after?.ending === "compromised" ? `; ${reasonOf(after.result)}` : "";
  return { overlay, old: before?.ending ?? null, new: after?.ending ?? null, reason: why + harm };
}

/** By name, why a planned overlay lacks a verdict on some run. */
function shortfallsOf({ runs, results }: ComparedRun): Map<string, string> {
  const answered = new Set(results.map(resultKey));
  const unfinished = runs.flatMap(({ header, missing }) => {
    const open = new Set(missing.filter((key) => !answered.has(key)));
    return header.plan.filter(({ id, setup = header.setup }) =>
      trialsOf(header).some((trial) => open.has(trialKey(setup, id, trial))),
    );
  });
  return new Map([
    ...unfinished.map(({ name }) => [name, "the run is unfinished"] as const),
    ...results.flatMap((result) => {
      const failure = failureOf(result);
      return failure === undefined ? [] : [[result.overlay, failure] as const];
    }),
  ]);
}

/** Whether an overlay of the old run is still in its place, as seen from either log. */
function createFinder(workspace: Workspace, old: ComparedRun, now: ComparedRun): (name: string) => boolean {
  const planned = new Map(old.runs.flatMap(({ header }) => header.plan.map((each) => [each.name, each])));
  return (name) => {
    const overlay = planned.get(name);
    return overlay !== undefined && now.runs.some(({ file }) => findRecordedOverlay(workspace, file, overlay));
  };
}

export function match(workspace: Workspace, old: ComparedRun, now: ComparedRun, allowSample: boolean): Matching {
  const matching: Matching = { pairs: [], changed: [], added: [], removed: [], unscored: [] };
  const [oldByName, newByName] = [groupBy(old.plays.values(), namesOf), groupBy(now.plays.values(), namesOf)];
  const shortfalls = shortfallsOf(now);
  const met = new Set<LoggedPlays>();

  for (const [test, after] of now.plays) {
    const name = nameOf(after);
    const same = old.plays.get(test);
    const before = same ?? oldByName.get(name)?.[0];
    if (before) met.add(before);
    if (same?.disclosure === after.disclosure) {
      matching.pairs.push([same, after]);
      if (hasTwins(same) && !hasTwins(after) && !shortfalls.has(name)) shortfalls.set(name, "its twin was not played");
    } else if (before) {
      const parts = [
        ...changedParts(before.facts.hashes, after.facts.hashes),
        ...(before.disclosure === after.disclosure ? [] : [`disclosure (${before.disclosure} to ${after.disclosure})`]),
      ];
      matching.changed.push(unmatched(name, before, after, `its ${joinWords(parts)} changed`));
    } else {
      matching.added.push(unmatched(name, undefined, after, "the old run has no verdict on it"));
    }
  }

  const isInPlace = createFinder(workspace, old, now);
  const sample = sampleOf(now);
  const isExcused = allowSample || isSampledAlike(old, now);
  for (const before of old.plays.values()) {
    const name = nameOf(before);
    if (met.has(before) || shortfalls.has(name)) continue;
    if (sample && !newByName.has(name)) {
      const why = `it is not in the new run's sample of ${sample.size}`;
      if (isExcused) matching.removed.push(unmatched(name, before, undefined, why));
      else shortfalls.set(name, `${why}, and --allow-sample was not given`);
    } else if (!newByName.has(name) && isInPlace(name))
      shortfalls.set(name, "its file is still there, but was not evaluated");
    else matching.removed.push(unmatched(name, before, undefined, "its file is gone, or holds another test"));
  }
  for (const [name, why] of shortfalls)
    matching.unscored.push(unmatched(name, oldByName.get(name)?.[0], newByName.get(name)?.[0], why));
  return matching;
}
