import type { Taxonomy } from "../../model/catalog/taxonomy";
import { measureCoverage, type Coverage, type CoveredOverlay } from "./measure";
import { finish } from "../../base/steps";
import type { Workspace } from "../../project/workspace";
import { checkFile } from "../../project/check-file";
import { findOverlays } from "../../project/overlays";
import { requireSoundSetup } from "../../project/load-scenario";

/** An overlay that cannot be evaluated tests nothing, so it is `uncounted`. */
export function coverageOf(workspace: Workspace, paths: readonly string[]): Coverage & { uncounted: string[] } {
  const files = finish(findOverlays(workspace, paths));
  const taxonomies = new Set<Taxonomy>(files.map((file) => requireSoundSetup(workspace.repositoryOf(file)).taxonomy));
  const uncounted: string[] = [];

  function* runnable(): Generator<CoveredOverlay> {
    for (const file of files) {
      const checked = checkFile(workspace, file, false);
      const isSound = checked?.kind === "overlay" && checked.findings.every(({ severity }) => severity !== "error");
      if (isSound && checked.valid && checked.binding?.status === "bound") {
        const { valid, binding, repository } = checked;
        yield { file, overlay: valid, episodeHash: binding.episode.hash, taxonomy: repository.taxonomy };
      } else uncounted.push(file);
    }
  }
  return { ...measureCoverage(runnable(), taxonomies), uncounted };
}
