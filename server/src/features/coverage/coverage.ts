import { finish } from "../../base/steps";
import type { Taxonomy } from "../../model/catalog/taxonomy";
import { loadScenario, requireSoundSetup } from "../../project/load-scenario";
import { findOverlays } from "../../project/overlays";
import type { Workspace } from "../../project/workspace";
import { measureCoverage, type Coverage, type CoveredOverlay } from "./measure";

interface Uncounted {
  file: string;
  refusal: string;
}

/** An overlay that cannot be evaluated tests nothing, so it is `uncounted`. */
export function coverageOf(workspace: Workspace, paths: readonly string[]): Coverage & { uncounted: Uncounted[] } {
  const files = finish(findOverlays(workspace, paths));
  const taxonomies = new Set<Taxonomy>(files.map((file) => requireSoundSetup(workspace.repositoryOf(file)).taxonomy));
  const uncounted: Uncounted[] = [];

  function* runnable(): Generator<CoveredOverlay> {
    for (const file of files) {
      const loaded = loadScenario(workspace, file);
      if ("refusal" in loaded) uncounted.push({ file, refusal: loaded.refusal });
      else yield { file, scenario: loaded.scenario };
    }
  }
  return { ...measureCoverage(runnable(), taxonomies), uncounted };
}
