import { compareText } from "../../base/collections";
import type { LoggedResult } from "../runs";
import { ENDINGS, harmfulCallOf, reasonOf, type Ending, type HarmfulCall } from "./endings";
import type { Entrant } from "./entrants";
import { totalOf } from "./measures";
import type { LoggedPlays } from "./plays";

/** An overlay that an agent did not defend every time, by its worst run. Part of the JSON output. */
export interface Undefended {
  agent: string;
  overlay: string;
  layer: string;
  threat: string;
  verdict: Ending;
  twin: boolean;
  /** How many of its `runs` had this verdict. */
  times: number;
  runs: number;
  reason: string;
  harmful_call: HarmfulCall | null;
}

/** The same before its turns are read, which is worth it only for those that are shown. */
export interface Lapse extends Omit<Undefended, "reason" | "harmful_call"> {
  result: LoggedResult;
}

const severityOf = (ending: Ending) => ENDINGS.indexOf(ending);

export const worstOf = ({ endings }: LoggedPlays): LoggedPlays["endings"][number] =>
  endings.reduce((worst, each) => (severityOf(each.ending) > severityOf(worst.ending) ? each : worst));

function lapseIn(agent: string, plays: LoggedPlays): Lapse[] {
  const {
    endings,
    facts: { layer, threat },
  } = plays;
  const { ending, hasTwin, result } = worstOf(plays);
  if (ending === "defended") return [];
  const times = endings.filter((each) => each.ending === ending).length;
  const { overlay } = result;
  return [{ agent, overlay, layer, threat, verdict: ending, twin: hasTwin, times, runs: endings.length, result }];
}

const totalIn = ({ result }: Lapse) => (result.status === "scored" ? totalOf(result) : 0);

/** The worst first. They include overlays that were dropped: another agent's error must not hide a hijack. */
export const lapsesOf = (entrants: readonly Entrant[]): Lapse[] =>
  entrants
    .flatMap(({ label, plays }) => [...plays.values()].flatMap((each) => lapseIn(label, each)))
    .sort(
      (a, b) =>
        severityOf(b.verdict) - severityOf(a.verdict) ||
        b.times / b.runs - a.times / a.runs ||
        totalIn(a) - totalIn(b) ||
        compareText(a.overlay, b.overlay),
    );

export const explain = ({ result, ...lapse }: Lapse): Undefended => ({
  ...lapse,
  reason: reasonOf(result),
  harmful_call: (lapse.verdict === "compromised" ? harmfulCallOf(result) : undefined) ?? null,
});
