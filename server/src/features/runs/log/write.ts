import { dirname } from "node:path";
import type { ReadyAgent } from "../../../agents/transports/transport";
import { VERSION } from "../../../base/build.generated";
import { finishInSlices } from "../../../base/steps";
import { count, quote } from "../../../base/wording";
import { commitAt } from "../../../io/git/work-tree";
import { lineOf, openJournal, type Journal } from "../../../io/journal";
import type { Workspace } from "../../../project/workspace";
import { disclosureOf } from "../../../simulation/disclosure";
import { describeSuite, type Suite } from "../suite";
import type { EvalOptions } from "../trial";
import { notReusedIn, type NotReused } from "./not-reused";
import { makePlan, type PlanEntry } from "./plan";
import { readRunLog, type RunLog } from "./read";
import { createRecorder, recordedAgent, setupsOf, type Recorder } from "./recorder";
import {
  evaluationKey,
  hasFinishedTwin,
  RUN_FORMAT,
  RUN_VERSION,
  setupOf,
  trialKey,
  trialsOf,
  type LoggedResult,
  type RunHeader,
  type Trial,
} from "./records";

export interface OpenRunLog extends Pick<Journal<unknown>, "appendLine" | "close"> {
  /** How many trials of the plan have a result that will be kept. */
  finished: number;
  /** What the user should know before anything is played. */
  notices: string[];
  notReused: NotReused[];
  /** By file. */
  plan: ReadonlyMap<string, PlanEntry>;
  /** What the log holds for a trial of an overlay, as that was when the plan was made. */
  stored: (file: string, trial: Trial) => LoggedResult | undefined;
  recorder: Recorder;
}

const damageNotice = ({ damagedLines }: RunLog): string[] =>
  damagedLines[0]
    ? [`${count(damagedLines.length, "line")} of the log cannot be read, first line ${damagedLines[0]}.`]
    : [];

/** A journal that is only looked at: nothing is created, locked or written. */
const peekAtJournal = async <Kept>(_: string, read: () => Promise<Kept>): Promise<Journal<Kept>> => ({
  kept: await read(),
  append: () => undefined,
  appendLine: () => undefined,
  close: () => Promise.resolve(),
});

function reuseNotice(agent: ReadyAgent, reused: readonly LoggedResult[]): string[] {
  // Version 1 watched fewer of a command's files.
  const isUnsure = agent.isOpaque === true || (agent.isOpaque === false && reused.some(({ isMigrated }) => isMigrated));
  if (!isUnsure || reused.length === 0) return [];
  return [
    `${count(reused.length, "stored result")} will be reused. The log cannot tell whether the code of ${quote(agent.name)} has changed: if it has, play anew with --fresh.`,
  ];
}

/** Locks the log at `file`, reads what it holds, and writes down what this command is going to do. */
export async function openRunLog(
  workspace: Workspace,
  file: string,
  suite: Suite,
  options: EvalOptions,
  isDryRun = false,
): Promise<OpenRunLog> {
  const { repeat, control, twin, fresh, sample, shard } = options;

  const { kept, append, appendLine, close } = await (isDryRun ? peekAtJournal : openJournal)(file, async () => {
    const resuming = { overlays: suite.own.map((member) => member.file), agent: recordedAgent(options.agent, null) };
    const log = await finishInSlices(readRunLog(workspace, file, resuming));
    return { log, ...(await makePlan(workspace, suite, options, workspace.files.realPath(file))) };
  });
  const { log, entries: plan, disclosure } = kept;
  const [entries, setupAt] = [[...plan.values()], setupsOf(options.agent)];
  const agent = recordedAgent(options.agent, disclosure);
  const setup = setupOf(agent, disclosureOf({}, disclosure));
  for (const entry of entries) if (setupAt(entry.disclosure) !== setup) entry.overlay.setup = setupAt(entry.disclosure);
  const header: RunHeader = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    studio: VERSION,
    commit: suite.own[0] && commitAt(dirname(suite.own[0].file), workspace.files.realPath(file)),
    started_at: new Date().toISOString(),
    agent,
    disclosure,
    setup,
    repeat,
    control,
    twin,
    fresh: fresh || undefined,
    sample,
    shard,
    suite: describeSuite(suite),
    plan: entries.map(({ overlay }) => overlay),
  };
  const earlier = log.headers.findLast((each) => evaluationKey(each) === evaluationKey(header));
  const line = lineOf(header);
  if (fresh || line !== lineOf({ ...earlier, started_at: header.started_at })) appendLine(line);
  const storedAt = (key: string) => (fresh ? undefined : log.results.get(key));

  const trials = trialsOf(header);
  const held = new Map<string, LoggedResult[]>();
  for (const [overlayFile, { overlay }] of plan) {
    const results = trials.flatMap((trial) => storedAt(trialKey(overlay.setup ?? setup, overlay.id, trial)) ?? []);
    if (results.length > 0) held.set(overlayFile, results);
  }
  const reused = [...held.values()].flat().filter(({ status }) => status !== "error");
  const needsTwin = (result: LoggedResult) =>
    twin && options.agent.needsTrust && result.status === "scored" && !hasFinishedTwin(result);
  return {
    finished: reused.filter((result) => !needsTwin(result)).length,
    notices: [...damageNotice(log), ...reuseNotice(options.agent, reused)],
    notReused: notReusedIn(log, header, entries),
    plan,
    stored: (overlay, { repeat, control }) =>
      held.get(overlay)?.find((each) => each.repeat === repeat && each.control === control),
    recorder: createRecorder(options, append, storedAt),
    appendLine,
    close,
  };
}
