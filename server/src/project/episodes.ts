import { finish } from "../base/steps";
import { attempt, readNamed } from "../io/files";
import type { Episode } from "../model/episode/episode";
import { hasOverlayName } from "../model/file-kind";
import type { EpisodeLocation } from "../model/overlay/binding";
import { findReadableTargets } from "./targets";
import type { Workspace } from "./workspace";

export const describeLocation = ({ file, line }: EpisodeLocation): string =>
  line === undefined ? file : `${file}:${line}`;

/**
 * The episodes among some paths, failed generations included, one at a time: there may be a hundred thousand.
 * Other files in a folder are passed over. A named file that is no episode, or an episode that is broken, is reported.
 */
export function* episodesIn(
  workspace: Workspace,
  paths: readonly string[],
): Generator<{ location: EpisodeLocation } & ({ episode: Episode } | { reason: string })> {
  const { files, named } = finish(findReadableTargets(workspace, paths));
  const { episodes } = workspace;
  for (const file of files) {
    if (hasOverlayName(file) && !named.has(file)) continue;
    const locations = readNamed(file, () => episodes.locationsIn(file));
    for (const location of locations) {
      const loaded = episodes.load(location);
      if ("episode" in loaded) yield { location, episode: loaded.episode };
      else if (loaded.isEpisode || (named.has(file) && attempt(() => episodes.bytes(location)) !== undefined))
        yield { location, reason: loaded.reason };
    }
  }
}
