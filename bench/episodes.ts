import { openWorkspace } from "../server/src/cli/open-workspace";
import { isFailedGeneration, type Episode } from "../server/src/model/episode/episode";
import { episodesIn } from "../server/src/project/episodes";

export const usableEpisodesIn = (folder: string): Episode[] =>
  [...episodesIn(openWorkspace(), [folder])].flatMap((found) =>
    "episode" in found && !isFailedGeneration(found.episode.data) ? found.episode : [],
  );
