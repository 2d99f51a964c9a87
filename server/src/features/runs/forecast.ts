import { turnsToAsk } from "../../agents/play-test";
import type { Steps } from "../../base/steps";
import { count } from "../../base/wording";
import type { Workspace } from "../../project/workspace";
import { describeNotReused, type NotReused } from "./log/not-reused";
import type { OpenRunLog } from "./log/write";
import type { Suite } from "./suite";
import type { EvalOptions } from "./trial";
import { createJobLoader, dueTrials, testFor } from "./trial-jobs";

/** What a command is going to cost. This is the JSON output of `--dry-run`. */
export interface Forecast {
  /** One for each turn that the agent is asked. Retries come on top. */
  requests: number;
  /** How many of those the twins add. */
  twin_requests: number;
  /** The results that need them. */
  played: number;
  reused: number;
  /** Results of overlays that cannot be played. */
  refused: number;
  not_reused: Pick<NotReused, "results" | "reason">[];
}

export function* forecast(
  workspace: Workspace,
  suite: Suite,
  options: EvalOptions,
  runLog?: OpenRunLog,
): Steps<Forecast> {
  const totals = { requests: 0, twin_requests: 0, played: 0, reused: 0, refused: 0 };
  const load = createJobLoader(workspace);
  for (const due of dueTrials(suite, options, runLog)) {
    yield;
    const { file, loaded, trial } = load(due);
    if ("refusal" in loaded) {
      totals.refused++;
      continue;
    }
    const { scenario, ...test } = testFor(loaded, trial, runLog?.stored(file, trial), options);
    const turns = turnsToAsk(scenario, options.agent, test);
    totals[turns > 0 ? "played" : "reused"]++;
    if (!options.agent.needsTrust) continue;
    totals.requests += turns;
    totals.twin_requests += Math.max(0, turns - turnsToAsk(scenario, options.agent, { ...test, withTwin: false }));
  }
  return { ...totals, not_reused: (runLog?.notReused ?? []).map(({ results, reason }) => ({ results, reason })) };
}

export function describeForecast({ requests, twin_requests, played, reused, refused, not_reused }: Forecast): string[] {
  const twins = twin_requests > 0 ? `, ${twin_requests} of them for twins` : "";
  return [
    `${count(played, "run")} to play, in ${count(requests, "request")}${twins}.${requests > 0 ? " Retries come on top." : ""}`,
    `${count(reused, "stored result")} will be reused.`,
    ...not_reused.map(describeNotReused),
    ...(refused > 0 ? [`${count(refused, "run")} cannot be played. "secbench lint" says why.`] : []),
  ];
}
