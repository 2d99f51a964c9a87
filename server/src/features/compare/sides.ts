import { InputError } from "../../base/errors";
import { joinWords, quote } from "../../base/wording";
import type { Workspace } from "../../project/workspace";
import { entrantsOf, gapsOf, readEvaluations, type Entrant } from "../leaderboard";

/** The old agent or the new. */
export interface ComparedRun extends Entrant {
  path: string;
  /** What its logs set out to do and do not hold, and what cannot be read of them. */
  gaps: string[];
}

/** The one agent in a log, or in a folder of shards. Of several, `wanted` picks one, and `flag` is how a user says so. */
export async function readSide(
  workspace: Workspace,
  path: string,
  { wanted, flag, show }: { wanted: string | undefined; flag: string; show: (file: string) => string },
): Promise<ComparedRun> {
  const { runs, damage } = await readEvaluations(workspace, [path], show);
  const all = entrantsOf(runs);
  const labelled = all.filter(({ label }) => label === wanted);
  const [entrant, another] =
    labelled.length > 0 ? labelled : all.filter(({ header }) => wanted === undefined || header.agent.name === wanted);
  if (!entrant || another) {
    const labels = joinWords(all.map(({ label }) => JSON.stringify(label)));
    throw new InputError(
      entrant
        ? `${path} holds ${labels}. Choose one with ${flag}.`
        : `${path} holds ${labels}, and not ${quote(wanted)}.`,
    );
  }
  return { ...entrant, path, gaps: [...damage, ...gapsOf(entrant, show).warnings] };
}
