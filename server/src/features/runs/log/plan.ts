import { dirname, join } from "node:path";
import { relativePath } from "../../../io/paths";
import { streamWithThreads } from "../../../io/threads";
import { checkFile } from "../../../project/check-file";
import { cachedOutcomes, Freshness, type CacheEntry } from "../../../project/freshness";
import { scenarioIn } from "../../../project/load-scenario";
import type { Workspace } from "../../../project/workspace";
import { disclosureOf, type Disclosure } from "../../../simulation/disclosure";
import { identityOf, type TestIdentity } from "../../../simulation/identity";
import type { Suite } from "../suite";
import type { EvalOptions } from "../trial";
import { basisOf, hashesOf, type BasisOptions } from "./facts";
import { createNumbering, type OverlayFacts, type PlannedOverlay } from "./records";

/** What a plan needs of an overlay, whoever plays it; null for one that is refused. It is plain data. */
type TestOutline = { identity: TestIdentity; domain: string; disclosure: Disclosure; basis: string } | null;

export interface PlanEntry {
  overlay: PlannedOverlay;
  /** Tells files that hold the same test apart. */
  copy: number;
  disclosure: Disclosure;
  /** Both are absent for an overlay that is refused. */
  hashes?: OverlayFacts["hashes"];
  basis?: string;
}

export interface Plan {
  /** By file. */
  entries: Map<string, PlanEntry>;
  /** Null unless another was asked for than some overlay has anyway. */
  disclosure: Disclosure | null;
}

export interface OutlineSettings extends BasisOptions, Pick<Workspace, "folders" | "outside"> {
  task: "outline";
}

/** What each thread does to an overlay. */
export function outliner(workspace: Workspace, options: BasisOptions): (file: string) => CacheEntry<TestOutline> {
  const freshness = new Freshness(workspace);
  return (file) =>
    freshness.record<TestOutline>(file, () => {
      const checked = checkFile(workspace, file, false, "errors");
      const loaded = scenarioIn(checked);
      if ("refusal" in loaded) return { outcome: null, checked };
      const { scenario } = loaded;
      const [identity, basis] = [identityOf(scenario), basisOf(loaded, options)];
      return {
        outcome: { identity, domain: scenario.domain.name, disclosure: disclosureOf(scenario.overlay), basis },
        checked,
      };
    });
}

/** What a command is going to play, for the log at the real path `log`. */
export async function makePlan(
  workspace: Workspace,
  { own }: Suite,
  { agent, disclosure: asked, control, twin }: EvalOptions,
  log: string,
): Promise<Plan> {
  const { folders, outside, cache } = workspace;
  const settings: OutlineSettings = { task: "outline", folders, outside, control, twin };
  const outlines = await cachedOutcomes(
    workspace,
    own.map(({ file }) => file),
    {
      cache,
      key: `plan:${control}:${twin}:${log}`,
      run: (files) =>
        streamWithThreads(files, outliner(workspace, settings), join(__dirname, "eval-thread.js"), settings),
    },
  );

  const [folder, numberOf] = [dirname(log), createNumbering()];
  const plan: Plan = { entries: new Map(), disclosure: null };
  own.forEach(({ file, name }, index) => {
    const outline = outlines[index] ?? undefined;
    const hashes = outline && hashesOf(outline.identity, outline.domain, agent);
    const { id, copy } = numberOf(hashes ?? name);
    const usual = outline?.disclosure ?? disclosureOf({});
    if (asked !== null && asked !== usual) plan.disclosure = asked;
    const overlay = { id, name, path: relativePath(folder, file) };
    plan.entries.set(file, { overlay, copy, disclosure: asked ?? usual, hashes, basis: outline?.basis });
  });
  return plan;
}
