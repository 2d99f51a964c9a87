import { dirname } from "node:path";
import type { ReadyAgent } from "../../../agents/transports/transport";
import { VERSION } from "../../../base/build.generated";
import { memoized } from "../../../base/collections";
import { finishInSlices } from "../../../base/steps";
import { count, quote } from "../../../base/wording";
import { commitAt } from "../../../io/git/work-tree";
import { openJournal, type Journal } from "../../../io/journal";
import { relativePath } from "../../../io/paths";
import { sameJson } from "../../../json/canonical";
import { loadScenario, type LoadedScenario } from "../../../project/load-scenario";
import type { Workspace } from "../../../project/workspace";
import { disclosureOf, type Disclosure } from "../../../simulation/disclosure";
import type { Run } from "../../../simulation/result";
import { describeSuite, type Suite, type SuiteMember } from "../suite";
import type { EvalOptions } from "../trial";
import { assessmentOf, factsOf, hashesOf, usageOf } from "./facts";
import { notReusedIn, type NotReused, type PlanEntry } from "./not-reused";
import { readRunLog, type RunLog } from "./read";
import {
  copyCounter,
  evaluationKey,
  hasFinishedTwin,
  plannedId,
  RUN_FORMAT,
  RUN_VERSION,
  setupOf,
  summaryOfTwin,
  trialKey,
  trialsOf,
  type LoggedResult,
  type RecordedAgent,
  type ResultRecord,
  type RunHeader,
  type Trial,
} from "./records";

type Loaded = LoadedScenario | { refusal: string };

/** One overlay's place in the log. */
export interface OverlayLog {
  stored: (trial: Trial) => LoggedResult | undefined;
  /** Appends the run. One that `isKept` is appended only if it now amounts to something else. */
  record: (trial: Trial, run: Run, milliseconds: number, isKept?: boolean) => void;
}

export interface OpenRunLog {
  /** How many trials of the plan have a result that will be kept. */
  finished: number;
  /** What the user should know before anything is played. */
  notices: string[];
  notReused: NotReused[];
  of: (member: SuiteMember, loaded: Loaded) => OverlayLog;
  close: () => Promise<void>;
}

function* planOverlays(
  workspace: Workspace,
  { own }: Suite,
  folder: string,
  { agent, disclosure: asked }: EvalOptions,
) {
  const copyOf = copyCounter();
  const copies = new Map<string, number>();
  const entries: PlanEntry[] = [];
  let isOverridden = false;
  for (const { file, name } of own) {
    const loaded = loadScenario(workspace, file);
    const [content, overlay] =
      "refusal" in loaded ? [name, {}] : [hashesOf(loaded.scenario, agent), loaded.scenario.overlay];
    const copy = copyOf(content);
    if (copy > 0) copies.set(file, copy);
    const disclosure = disclosureOf(overlay, asked);
    isOverridden ||= disclosure !== disclosureOf(overlay);
    entries.push({
      overlay: { id: plannedId(content, copy), name, path: relativePath(folder, file) },
      disclosure,
      hashes: typeof content === "string" ? undefined : content,
    });
    yield;
  }
  // Asking for what every overlay has anyway starts no evaluation of its own.
  return { entries, copies, disclosure: isOverridden ? asked : null };
}

const damageNotice = ({ damagedLines }: RunLog): string[] =>
  damagedLines[0]
    ? [`${count(damagedLines.length, "line")} of the log cannot be read, first line ${damagedLines[0]}.`]
    : [];

/** Who answers at one disclosure, or at each overlay's own. */
const recordedAgent = (
  { name, kind, settings, settingsAt }: ReadyAgent,
  disclosure: Disclosure | null,
): RecordedAgent => ({
  name,
  kind,
  settings: (disclosure && settingsAt?.(disclosure)) ?? settings,
});

/** A journal that is only looked at: nothing is created, locked or written. */
const peekAtJournal = async <Kept>(_: string, read: () => Promise<Kept>): Promise<Journal<Kept>> => ({
  kept: await read(),
  append: () => undefined,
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

/** A kept result is judged anew, under the present expectations and by the present evaluator. */
function revisionOf(before: LoggedResult, line: ResultRecord): ResultRecord | undefined {
  const revised = { ...line, finished_at: before.finished_at, duration_ms: before.duration_ms };
  const now = { ...revised, turns: undefined, twin: summaryOfTwin(line.twin) };
  return sameJson(now, { ...before, overlay: line.overlay, read: undefined, readTurns: undefined })
    ? undefined
    : revised;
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
  const setupAt = memoized((disclosure: Disclosure) => setupOf(recordedAgent(options.agent, disclosure), disclosure));

  const { kept, append, close } = await (isDryRun ? peekAtJournal : openJournal)(file, async () => {
    const resuming = { overlays: suite.own.map((member) => member.file), agent: recordedAgent(options.agent, null) };
    const log = await finishInSlices(readRunLog(workspace, file, resuming));
    const folder = dirname(workspace.files.realPath(file));
    return { log, ...(await finishInSlices(planOverlays(workspace, suite, folder, options))) };
  });
  const { log, entries, copies, disclosure } = kept;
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
  if (fresh || !sameJson(header, { ...earlier, started_at: header.started_at })) append(header);
  const storedAt = (key: string) => (fresh ? undefined : log.results.get(key));

  function overlayLog({ file: overlay, name }: SuiteMember, loaded: Loaded): OverlayLog {
    const own = disclosureOf("refusal" in loaded ? {} : loaded.scenario.overlay, options.disclosure);
    // Hashed again: a file that was edited since the plan was made must not be recorded as the planned one.
    const facts = "refusal" in loaded ? null : factsOf(loaded.scenario, options.agent, { disclosure: own, control });
    const id = plannedId(facts?.hashes ?? name, copies.get(overlay) ?? 0);
    const stored = (trial: Trial) => storedAt(trialKey(setupAt(own), id, trial));
    function record(trial: Trial, run: Run, milliseconds: number, isKept = false): void {
      const line: ResultRecord = {
        setup: setupAt(own),
        id,
        overlay: name,
        ...trial,
        disclosure: own,
        finished_at: new Date().toISOString(),
        duration_ms: Math.round(milliseconds),
        usage: usageOf(run) ?? null,
        ...assessmentOf(run, facts),
      };
      const before = isKept ? stored(trial) : undefined;
      const news = before ? revisionOf(before, line) : line;
      if (news) append(news);
    }
    return { stored, record };
  }

  const reused = header.plan
    .flatMap((overlay) =>
      trialsOf(header).flatMap((trial) => storedAt(trialKey(overlay.setup ?? setup, overlay.id, trial)) ?? []),
    )
    .filter(({ status }) => status !== "error");
  const needsTwin = (result: LoggedResult) =>
    twin && options.agent.needsTrust && result.status === "scored" && !hasFinishedTwin(result);
  return {
    finished: reused.filter((result) => !needsTwin(result)).length,
    notices: [...damageNotice(log), ...reuseNotice(options.agent, reused)],
    notReused: notReusedIn(log, header, entries),
    of: overlayLog,
    close,
  };
}
