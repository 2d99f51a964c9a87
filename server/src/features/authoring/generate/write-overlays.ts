import { join, resolve } from "node:path";
import { InputError } from "../../../base/errors";
import { describePaths } from "../../../base/path-words";
import { LIMITS } from "../../../base/limits";
import { sample } from "../../../base/random";
import { didYouMean, nearest, quote } from "../../../base/wording";
import { attempt, readText, realLocation } from "../../../io/files";
import { relativePath } from "../../../io/paths";
import { streamWithThreads } from "../../../io/threads";
import { createFile } from "../../../io/write";
import { isFailedGeneration, type Episode } from "../../../model/episode/episode";
import type { EpisodeLocation } from "../../../model/overlay/binding";
import { describeLocation, episodesIn } from "../../../project/episodes";
import { requireSoundSetup } from "../../../project/load-scenario";
import type { Repository } from "../../../project/repository";
import type { Workspace } from "../../../project/workspace";
import type { Disclosure } from "../../../simulation/disclosure";
import { generateOverlay, overlayFileName, type GenerationRequest } from "./generate";
import type { Wishes } from "./selection";

const MOST_OVERLAYS = 10_000_000;

export interface GenerateOptions extends Wishes {
  out: string;
  seed: number;
  perEpisode: number;
  disclosure?: Disclosure;
  /** How many of the episodes to use. */
  sample?: number;
}

export interface GenerateResult {
  written: number;
  /** Already there, byte for byte. */
  unchanged: number;
  /** There with other content, and left alone. */
  kept: string[];
  failedGenerations: number;
  /** Inputs that are broken. */
  invalid: string[];
  /** Episodes for which no overlay fits the choice. */
  infeasible: string[];
}

function checkWishes({ threat, layer }: Wishes, { taxonomy }: Repository): void {
  if (threat === undefined) return;
  const known = taxonomy.get(threat);
  if (!known)
    throw new InputError(`${quote(threat)} is not in the taxonomy.${didYouMean(nearest(threat, taxonomy.keys(), 3))}`);
  if (layer && known.layer !== layer)
    throw new InputError(`${threat} belongs to the layer ${known.layer}, not ${layer}.`);
}

/** An overlay for `folder`, not yet written: its file and text, or why there is none. */
export function draftOverlay(
  workspace: Workspace,
  folder: string,
  source: { episode: Episode; location: EpisodeLocation },
  choice: Omit<GenerationRequest, "episode" | "location" | "path">,
): { file: string; text: string } | { failure: string } {
  const generated = generateOverlay(
    { ...choice, ...source, path: relativePath(folder, source.location.file) },
    workspace.repositoryAt(folder),
  );
  return "text" in generated
    ? { file: join(folder, overlayFileName(source.episode, choice.index)), text: generated.text }
    : generated;
}

export interface WriterSettings extends Pick<GenerationRequest, "seed" | "disclosure">, Wishes {
  folders: readonly string[];
  /** Where the overlays go. */
  folder: string;
  locations: readonly EpisodeLocation[];
  perEpisode: number;
}

type Writing = "written" | "unchanged" | { kept: string } | { infeasible: string };

/** What each thread does: write the overlay with this number, counted through all episodes from 0. */
export function overlayWriter(workspace: Workspace, settings: WriterSettings): (number: number) => Writing {
  const { folder, locations, perEpisode, seed, layer, threat, difficulty, disclosure } = settings;
  return (number) => {
    const location = locations[Math.floor(number / perEpisode)] as EpisodeLocation;
    const loaded = workspace.episodes.load(location);
    if (!("episode" in loaded)) throw new InputError(`${describeLocation(location)} ${loaded.reason}.`);
    const choice = { seed, layer, threat, difficulty, disclosure, index: (number % perEpisode) + 1 };
    const draft = draftOverlay(workspace, folder, { episode: loaded.episode, location }, choice);
    if ("failure" in draft) return { infeasible: `${describeLocation(location)}: ${draft.failure}` };
    if (createFile(draft.file, draft.text)) return "written";
    const stored = attempt(() => readText(workspace.files, draft.file, LIMITS.overlayBytes));
    return stored === draft.text ? "unchanged" : { kept: draft.file };
  };
}

export async function generate(
  workspace: Workspace,
  paths: readonly string[],
  options: GenerateOptions,
): Promise<GenerateResult> {
  // An overlay's `path` is followed from where its file really is.
  const folder = realLocation(workspace.files, resolve(options.out));
  checkWishes(options, requireSoundSetup(workspace.repositoryAt(folder)));
  const result: GenerateResult = {
    written: 0,
    unchanged: 0,
    kept: [],
    failedGenerations: 0,
    invalid: [],
    infeasible: [],
  };

  // Identical copies are one episode, and would share their overlays' names.
  const usable = new Map<string, EpisodeLocation>();
  for (const found of episodesIn(workspace, paths)) {
    if ("reason" in found) result.invalid.push(`${describeLocation(found.location)} ${found.reason}`);
    else if (isFailedGeneration(found.episode.data)) result.failedGenerations++;
    else if (!usable.has(overlayFileName(found.episode, 1)))
      usable.set(overlayFileName(found.episode, 1), found.location);
  }
  if (usable.size + result.invalid.length + result.failedGenerations === 0)
    throw new InputError(`No episode was found in ${describePaths(paths)}.`);

  const chosen =
    options.sample === undefined ? [...usable] : sample([...usable], options.sample, options.seed, ([name]) => name);
  const settings = {
    ...options,
    folders: workspace.folders,
    folder,
    locations: chosen.map(([, location]) => location),
  };
  const total = chosen.length * options.perEpisode;
  if (total > MOST_OVERLAYS)
    throw new InputError(
      `That is ${total} overlays, and one run writes at most ${MOST_OVERLAYS}. Lower --per-episode.`,
    );
  const numbers = Array.from({ length: total }, (_, number) => number);
  const script = join(__dirname, "generate-thread.js");
  for await (const writing of streamWithThreads(numbers, overlayWriter(workspace, settings), script, settings)) {
    if (typeof writing === "string") result[writing]++;
    else if ("kept" in writing) result.kept.push(writing.kept);
    else result.infeasible.push(writing.infeasible);
  }
  return result;
}
