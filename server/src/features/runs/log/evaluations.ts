import { dirname } from "node:path";
import { groupBy, once } from "../../../base/collections";
import type { Files } from "../../../io/files";
import { resolveWritten } from "../../../io/paths";
import { resultKey, type LogLines } from "./lines";
import {
  evaluationKey,
  trialKey,
  trialsOf,
  type Evaluation,
  type LoggedResult,
  type PlannedOverlay,
  type RunHeader,
} from "./records";

// One log may hold many commands. Together they stand for every overlay that any of them played, in its latest version.

interface Planned {
  overlay: PlannedOverlay;
  /** The command that last planned it. */
  header: RunHeader;
}

/** The latest result of each trial, without those that a later `--fresh` has set aside. */
export function currentResults({ headers, resultsBefore, results }: LogLines): Map<string, LoggedResult> {
  const countsFrom = new Map<string, number>();
  headers.forEach(({ fresh, plan, setup }, index) => {
    for (const overlay of fresh ? plan : [])
      countsFrom.set(`${overlay.setup ?? setup} ${overlay.id}`, resultsBefore[index] ?? 0);
  });
  return new Map(
    results
      .filter(({ setup, id }, index) => index >= (countsFrom.get(`${setup} ${id}`) ?? 0))
      .map((result) => [resultKey(result), result]),
  );
}

/** Each overlay once. A later entry replaces one for the same file, and one for the same test under its former name. */
function latestOfEach(headers: readonly RunHeader[], exists: (overlay: PlannedOverlay) => boolean): Planned[] {
  let all: Planned[] = [];
  for (const header of headers) {
    const [ids, byName] = [new Set(header.plan.map(({ id }) => id)), groupBy(header.plan, ({ name }) => name)];
    // Two repositories may use one name. If only the log has moved, the former path leads nowhere.
    const isSameFile = (earlier: PlannedOverlay) =>
      byName.get(earlier.name)?.some(({ path }) => path === earlier.path || !exists(earlier));
    all = [
      ...all.filter(({ overlay }) => !ids.has(overlay.id) && !isSameFile(overlay)),
      ...header.plan.map((overlay) => ({ overlay, header })),
    ];
  }
  return all;
}

function evaluationOf(
  files: Files,
  file: string,
  headers: readonly RunHeader[],
  byOverlay: ReadonlyMap<string, LoggedResult[]>,
): Evaluation {
  const latest = headers.at(-1) as RunHeader;
  const folder = dirname(files.realPath(file));
  const exists = ({ path }: PlannedOverlay) => files.stat(resolveWritten(folder, path)) !== undefined;
  const isInPlace = once(() => latest.plan.some(exists));
  const evaluation: Evaluation = {
    file,
    header: { ...latest, plan: [] },
    results: [],
    missing: [],
    unfinished: 0,
    outdated: 0,
  };

  for (const { overlay, header } of latestOfEach(headers, exists)) {
    const setup = overlay.setup ?? header.setup;
    const held = byOverlay.get(`${setup} ${overlay.id}`) ?? [];
    const isAnswered = held.some(({ status }) => status !== "error");
    if (header.setup !== latest.setup) {
      evaluation.outdated += Number(isAnswered);
      continue;
    }
    // No command could ever finish an overlay that was deleted before it had a result.
    if (header !== latest && !isAnswered && isInPlace() && !exists(overlay)) continue;
    const planned = trialsOf(header).map((trial) => trialKey(setup, overlay.id, trial));
    const results = held.filter((result) => result.status !== "error" || planned.includes(resultKey(result)));
    const found = new Set(results.map(resultKey));
    evaluation.header.plan.push(overlay);
    evaluation.missing.push(...planned.filter((key) => !found.has(key)));
    for (const result of results.sort((a, b) => a.repeat - b.repeat || Number(a.control) - Number(b.control)))
      // The overlay may have been renamed since it was played.
      evaluation.results.push(result.overlay === overlay.name ? result : { ...result, overlay: overlay.name });
  }
  return { ...evaluation, unfinished: evaluation.missing.length };
}

/** One for each agent, disclosure and shard. */
export function evaluationsIn(
  files: Files,
  { file, headers }: LogLines,
  results: Iterable<LoggedResult>,
): Evaluation[] {
  const byOverlay = groupBy(results, ({ setup, id }) => `${setup} ${id}`);
  return Array.from(groupBy(headers, evaluationKey).values(), (stages) => evaluationOf(files, file, stages, byOverlay));
}
