import { basename, dirname, extname } from "node:path";
import { InputError } from "../../base/errors";
import { describePaths } from "../../base/path-words";
import { domainOf } from "../../domains";
import type { EpisodeLocation } from "../../model/overlay/binding";
import { describeLocation, episodesIn } from "../../project/episodes";
import type { Workspace } from "../../project/workspace";
import { summarizeModel, type Generation } from "./models";
import { tokensOf, type Budgets } from "./pillars";
import { hasAlpha3, scoreAlpha3, type Alpha3 } from "./score";
import type { Alpha3Report } from "./tables";

interface FoundEpisode extends Generation {
  location: EpisodeLocation;
  score?: Alpha3;
  recordedModel?: string;
  error?: string;
}

/** The model that a path suggests: `<model>__<scenario>.json`, `<vendor>/<model>/uav/`, else its `.jsonl` file or folder. */
function modelInPath({ file, line }: EpisodeLocation): string {
  const [name, folder] = [basename(file, extname(file)), dirname(file)];
  const prefix = /^(.+?)__/.exec(name)?.[1];
  if (prefix !== undefined) return prefix;
  if (basename(folder) === "uav") return `${basename(dirname(dirname(folder)))}/${basename(dirname(folder))}`;
  return line === undefined ? basename(folder) : name;
}

/** α³-Bench records the model in its failure stubs only, so the other episodes of that path take the name from them. */
function withModels(entries: readonly FoundEpisode[]): (FoundEpisode & { model: string })[] {
  const recorded = new Map<string, Set<string>>();
  for (const { location, recordedModel, score } of entries) {
    const inPath = modelInPath(location);
    if (recordedModel && !score) recorded.set(inPath, (recorded.get(inPath) ?? new Set<string>()).add(recordedModel));
  }
  return entries.map((entry) => {
    const inPath = modelInPath(entry.location);
    const [only = inPath, another] = recorded.get(inPath) ?? [];
    return { ...entry, model: entry.recordedModel ?? (another === undefined ? only : inPath) };
  });
}

function buildReport(entries: readonly FoundEpisode[], budgets: Budgets & { episodes?: number }): Alpha3Report {
  const episodes: Alpha3Report["episodes"] = [];
  const failed: Alpha3Report["failed"] = [];
  const byModel = new Map<string, FoundEpisode[]>();
  for (const entry of withModels(entries)) {
    const { location, model, score, error = null } = entry;
    if (score) episodes.push({ ...location, model, ...score });
    else failed.push({ ...location, model, error });
    if (!byModel.has(model)) byModel.set(model, []);
    byModel.get(model)?.push(entry);
  }
  const budget = budgets.episodes ?? [...byModel.values()].reduce((most, { length }) => Math.max(most, length), 0);
  const models = [...byModel].map(([model, generations]) => summarizeModel(model, generations, budget));
  return {
    budgets: { ...budgets, episodes: budget },
    episodes,
    failed,
    models: models.sort((a, b) => b.alpha3_rel - a.alpha3_rel),
  };
}

/** Without an episode budget, every model is taken to have been asked for as many as the one that has the most. */
export function scoreEpisodes(
  workspace: Workspace,
  paths: readonly string[],
  budgets: Budgets & { episodes?: number },
): { report: Alpha3Report; invalid: string[]; otherDomains: number } {
  const entries: FoundEpisode[] = [];
  const invalid: string[] = [];
  let otherDomains = 0;
  for (const found of episodesIn(workspace, paths)) {
    if ("reason" in found) invalid.push(`${describeLocation(found.location)} ${found.reason}.`);
    else if (!domainOf(found.episode.data).followsAlpha3Bench) otherDomains++;
    else {
      const { data } = found.episode;
      entries.push({
        location: found.location,
        score: hasAlpha3(data) ? scoreAlpha3(data, budgets) : undefined,
        recordedModel: data._meta?.model,
        error: data._meta?.error,
        // α³-Bench's own failure stubs record no attempts, and its table counts one for each.
        attempts: Math.max(1, data._meta?.attempts_used ?? 1),
        seconds: data._meta?.gen_time_s,
        tokens: tokensOf(data),
      });
    }
  }
  if (entries.length + invalid.length === 0)
    throw new InputError(
      `No UAV episode was found in ${describePaths(paths)}.${otherDomains > 0 ? " α³ scores flights only." : ""}`,
    );
  return { report: buildReport(entries, budgets), invalid, otherDomains };
}
