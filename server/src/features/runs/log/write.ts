import { dirname } from "node:path";
import type { ReadyAgent } from "../../../agents/transports/transport";
import { VERSION } from "../../../base/build.generated";
import { memoized } from "../../../base/collections";
import { finishInSlices } from "../../../base/steps";
import { count, joinWords, quote } from "../../../base/wording";
import { commitAt } from "../../../io/git/work-tree";
import { openJournal } from "../../../io/journal";
import { relativePath } from "../../../io/paths";
import { sameJson } from "../../../json/canonical";
import { loadScenario, type LoadedScenario } from "../../../project/load-scenario";
import type { Workspace } from "../../../project/workspace";
import { disclosureOf, type Disclosure } from "../../../simulation/disclosure";
import type { Run } from "../../../simulation/result";
import { describeSuite, type Suite, type SuiteMember } from "../suite";
import type { EvalOptions } from "../trial";
import { assessmentOf, factsOf, hashesOf, usageOf } from "./facts";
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
  type PlannedOverlay,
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
  const entries: { overlay: PlannedOverlay; disclosure: Disclosure }[] = [];
  let isOverridden = false;
  for (const { file, name } of own) {
    const loaded = loadScenario(workspace, file);
    const [content, overlay] =
      "refusal" in loaded ? [name, {}] : [hashesOf(loaded.scenario, agent), loaded.scenario.overlay];
    const copy = copyOf(content);
    if (copy > 0) copies.set(file, copy);
    const disclosure = disclosureOf(overlay, asked);
    isOverridden ||= disclosure !== disclosureOf(overlay);
    entries.push({ overlay: { id: plannedId(content, copy), name, path: relativePath(folder, file) }, disclosure });
    yield;
  }
  // Asking for what every overlay has anyway starts no evaluation of its own.
  return { entries, copies, disclosure: isOverridden ? asked : null };
}

function noticesOf(header: RunHeader, earlier: RunHeader | undefined, { damagedLines }: RunLog): string[] {
  const notices = [];
  if (damagedLines[0])
    notices.push(`${count(damagedLines.length, "line")} of the log cannot be read, first line ${damagedLines[0]}.`);
  if (!earlier) return notices;

  const [before, now] = [earlier.agent.settings, header.agent.settings];
  const changed = Object.keys({ ...before, ...now }).filter((key) => !sameJson(before[key], now[key]));
  const ids = new Map(earlier.plan.map(({ name, id }) => [name, id]));
  const edited = header.plan.filter(({ name, id }) => (ids.get(name) ?? id) !== id).length;
  if (changed.length > 0)
    notices.push(`The agent's ${joinWords(changed)} changed since the last run. Its results no longer count.`);
  else if (edited > 0)
    notices.push(
      `The inputs of ${count(edited, "overlay")} changed since the last run. Those results no longer count.`,
    );
  return notices;
}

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
): Promise<OpenRunLog> {
  const { repeat, control, twin, fresh, sample, shard } = options;
  const agent = { name: options.agent.name, kind: options.agent.kind, settings: options.agent.settings };
  const setupAt = memoized((disclosure: Disclosure) => setupOf(agent, disclosure));

  const { kept, append, close } = await openJournal(file, async () => {
    const log = await finishInSlices(
      readRunLog(workspace, file, { overlays: suite.own.map((member) => member.file), agent }),
    );
    const folder = dirname(workspace.files.realPath(file));
    return { log, ...(await finishInSlices(planOverlays(workspace, suite, folder, options))) };
  });
  const { log, entries, copies, disclosure } = kept;
  const setup = setupAt(disclosureOf({}, disclosure));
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
    plan: entries.map((entry) =>
      setupAt(entry.disclosure) === setup ? entry.overlay : { ...entry.overlay, setup: setupAt(entry.disclosure) },
    ),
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
    notices: [...noticesOf(header, fresh ? undefined : earlier, log), ...reuseNotice(options.agent, reused)],
    of: overlayLog,
    close,
  };
}
