import { dirname, join } from "node:path";
import { InputError } from "../../base/errors";
import { DEFAULT_SEED } from "../../base/random";
import { feasibleThreats } from "../../domains";
import { ancestors, isInside } from "../../io/paths";
import type { Threat } from "../../model/catalog/taxonomy";
import { isFailedGeneration, type Episode } from "../../model/episode/episode";
import type { EpisodeLocation } from "../../model/overlay/binding";
import { episodeName } from "../../project/episode-store";
import { requireSoundSetup } from "../../project/load-scenario";
import { Workspace } from "../../project/workspace";
import { overlayFileName, shortnessOf } from "./generate/generate";
import { draftOverlay } from "./generate/write-overlays";

function usableEpisode({ episodes }: Workspace, location: EpisodeLocation): Episode {
  const loaded = episodes.load(location);
  if ("episode" in loaded && !isFailedGeneration(loaded.episode.data)) return loaded.episode;
  const reason = "reason" in loaded ? loaded.reason : "is a failed generation";
  throw new InputError(`${episodeName(location)} ${reason}, so it cannot carry an overlay.`);
}

export function threatsFor(workspace: Workspace, location: EpisodeLocation): Threat[] {
  const episode = usableEpisode(workspace, location);
  // The generator would refuse it too, but only once the user has chosen among these.
  const shortness = shortnessOf(episode);
  if (shortness) throw new InputError(`${episode.name} cannot carry an overlay: ${shortness}.`);
  return feasibleThreats(workspace.repositoryOf(location.file).taxonomy, episode);
}

/** The nearest `overlays` folder in the episode's repository, or else the episode's own folder. */
function overlayFolder(workspace: Workspace, episode: string): string {
  const { root } = workspace.repositoryOf(episode);
  const candidates = ancestors(dirname(episode))
    .filter((folder) => isInside(root, folder))
    .map((folder) => join(folder, "overlays"));
  return workspace.files.realPath(
    candidates.find((folder) => workspace.files.stat(folder)?.kind === "folder") ?? dirname(episode),
  );
}

/** An overlay under a name that is free, not yet written. That of an unsaved episode lies beside it. */
export function newOverlayFor(
  workspace: Workspace,
  location: EpisodeLocation,
  threat: string,
  isSaved: boolean,
): { file: string; text: string } {
  const episode = usableEpisode(workspace, location);
  const folder = isSaved ? overlayFolder(workspace, location.file) : dirname(location.file);
  requireSoundSetup(workspace.repositoryAt(folder));
  let index = 1;
  while (workspace.files.stat(join(folder, overlayFileName(episode, index)))) index++;
  const draft = draftOverlay(
    workspace,
    folder,
    { episode, location },
    { threat, difficulty: "medium", seed: DEFAULT_SEED, index },
  );
  if ("failure" in draft) throw new InputError(`No overlay fits ${episode.name}: ${draft.failure}.`);
  return draft;
}
