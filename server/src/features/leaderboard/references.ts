import { setImmediate } from "node:timers/promises";
import { groupBy } from "../../base/collections";
import { sha256 } from "../../base/hash";
import { loadScenario } from "../../project/load-scenario";
import type { Workspace } from "../../project/workspace";
import { fingerprintOf, identityOf } from "../../simulation/identity";
import { findRecordedOverlay, referencesOf, type ReferenceResult } from "../runs";
import type { Entrant } from "./entrants";
import type { Field } from "./field";
import type { LoggedPlays } from "./plays";

/** The agents that were told the same of each shared overlay, and so have one floor. */
export interface ReferenceFrame {
  entrants: Entrant[];
  /** What the shortcuts and `ideal` make of each shared overlay, where that is known. */
  references: (ReferenceResult[] | undefined)[];
}

type Known = Map<string, ReferenceResult[]>;

const keyOf = (test: string, { disclosure }: Pick<LoggedPlays, "disclosure">) => `${disclosure} ${test}`;

/** For logs that lack them: from each overlay whose files are still as they were when it was recorded. */
async function workOut(
  workspace: Workspace,
  field: Field,
  wanted: Set<string>,
  control: boolean,
  signal?: AbortSignal,
) {
  const found: Known = new Map();
  // There are few different results. Sharing them keeps the cache entry small, and quick to read.
  const distinct = new Map<string, ReferenceResult[]>();
  for (const { runs, plays } of field.ranked) {
    const plan = new Map(
      runs.flatMap(({ file, header }) => header.plan.map((each) => [each.id, { ...each, log: file }])),
    );
    for (const [test, each] of plays) {
      const [key, planned] = [keyOf(test, each), plan.get(each.endings[0]?.result.id ?? "")];
      if (!planned || !wanted.has(key) || found.has(key)) continue;
      await setImmediate(undefined, { signal });
      const file = findRecordedOverlay(workspace, planned.log, planned);
      const loaded = file === undefined ? undefined : loadScenario(workspace, file);
      if (!loaded || "refusal" in loaded || fingerprintOf(identityOf(loaded.scenario)) !== test) continue;
      const references = referencesOf(loaded.scenario, { disclosure: each.disclosure, control });
      const text = JSON.stringify(references);
      if (!distinct.has(text)) distinct.set(text, references);
      found.set(key, distinct.get(text) ?? references);
    }
  }
  return found;
}

/** The references of one overlay: the entrant's own, or those of any log that met it at the same disclosure. */
function recordedFor({ entrants }: Field, test: string, own: LoggedPlays): ReferenceResult[] | undefined {
  const isAlike = (plays?: LoggedPlays) => plays?.disclosure === own.disclosure && plays.facts.references;
  return own.facts.references ?? entrants.map(({ plays }) => plays.get(test)).find(isAlike)?.facts.references;
}

export async function framesOf(workspace: Workspace, field: Field, signal?: AbortSignal): Promise<ReferenceFrame[]> {
  const { overlays, ranked } = field;
  const compared = overlays.length > 0 ? ranked.filter(({ plays }) => plays.size > 0) : [];
  const alike = groupBy(compared, ({ plays }) => overlays.map(({ key }) => plays.get(key)?.disclosure).join());
  const wanted = new Set<string>();
  const frames = Array.from(alike.values(), (entrants) => {
    const { plays } = entrants.find(({ header }) => header.control) ?? entrants[0];
    const references = overlays.map(({ key }) => {
      const own = plays.get(key) as LoggedPlays;
      const recorded = recordedFor(field, key, own);
      if (!recorded) wanted.add(keyOf(key, own));
      return recorded ?? keyOf(key, own);
    });
    return { entrants, references };
  });

  const control = ranked.some(({ header }) => header.control);
  const cacheKey = `shortcuts:${control}:${sha256([...wanted].join())}`;
  let found = wanted.size === 0 ? new Map<string, never>() : (workspace.cache.get(cacheKey) as Known | undefined);
  if (!found) {
    found = await workOut(workspace, field, wanted, control, signal);
    if (found.size === wanted.size) workspace.cache.set(cacheKey, found);
  }
  return frames.map(({ entrants, references }) => ({
    entrants,
    references: references.map((each) => (typeof each === "string" ? found.get(each) : each)),
  }));
}
