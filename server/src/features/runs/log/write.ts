import { dirname } from "node:path";
import { VERSION } from "../../../base/build.generated";
import { finishInSlices } from "../../../base/steps";
import { count, joinWords } from "../../../base/wording";
import { openJournal } from "../../../io/journal";
import { relativePath } from "../../../io/paths";
import { sameJson } from "../../../json/canonical";
import { loadScenario, type LoadedScenario } from "../../../project/load-scenario";
import type { Workspace } from "../../../project/workspace";
import type { Run } from "../../../simulation/result";
import { describeSuite, type Suite, type SuiteMember } from "../suite";
import type { EvalOptions } from "../trial";
import { assessmentOf, factsOf, hashesOf, usageOf } from "./facts";
import { readRunLog, type RunLog } from "./read";
import {
  copyCounter,
  evaluationKey,
  plannedId,
  RUN_FORMAT,
  RUN_VERSION,
  shortHash,
  trialKey,
  trialsOf,
  type LoggedResult,
  type OverlayFacts,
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

function* planOverlays(workspace: Workspace, { own }: Suite, folder: string, { agent }: EvalOptions) {
  const copyOf = copyCounter();
  const copies = new Map<string, number>();
  const plan: PlannedOverlay[] = [];
  for (const { file, name } of own) {
    const loaded = loadScenario(workspace, file);
    const content = "refusal" in loaded ? name : hashesOf(loaded.scenario, agent);
    const copy = copyOf(content);
    if (copy > 0) copies.set(file, copy);
    plan.push({ id: plannedId(content, copy), name, path: relativePath(folder, file) });
    yield;
  }
  return { plan, copies };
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

/** Locks the log at `file`, reads what it holds, and writes down what this run is going to do. */
export async function openRunLog(
  workspace: Workspace,
  file: string,
  suite: Suite,
  options: EvalOptions,
): Promise<OpenRunLog> {
  const { disclosure, repeat, control, sample, shard } = options;
  const agent = { name: options.agent.name, kind: options.agent.kind, settings: options.agent.settings };
  const setup = shortHash([agent, disclosure]);
  const { kept, append, close } = await openJournal(file, async () => {
    const log = await finishInSlices(
      readRunLog(
        workspace,
        file,
        suite.own.map((member) => member.file),
      ),
    );
    const folder = dirname(workspace.files.realPath(file));
    return { log, ...(await finishInSlices(planOverlays(workspace, suite, folder, options))) };
  });
  const { log, plan, copies } = kept;

  const header: RunHeader = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    studio: VERSION,
    started_at: new Date().toISOString(),
    agent,
    disclosure,
    setup,
    repeat,
    control,
    sample,
    shard,
    suite: describeSuite(suite),
    plan,
  };
  const earlier = log.runs.find((run) => evaluationKey(run.header) === evaluationKey(header))?.header;
  if (!sameJson(header, { ...earlier, started_at: header.started_at })) append(header);

  /** A kept result is judged anew, under the present expectations and by the present evaluator. */
  function revise(before: LoggedResult, line: ResultRecord): void {
    const revised = { ...line, finished_at: before.finished_at, duration_ms: before.duration_ms };
    const isUnchanged = sameJson(
      { ...revised, turns: undefined },
      { ...before, overlay: line.overlay, readTurns: undefined },
    );
    if (!isUnchanged || before.isMigrated) append(revised);
  }

  function overlayLog(name: string, id: string, facts: OverlayFacts | null): OverlayLog {
    const stored = (trial: Trial) => log.results.get(trialKey(setup, id, trial));
    function record(trial: Trial, run: Run, milliseconds: number, isKept = false): void {
      const before = stored(trial);
      const line: ResultRecord = {
        setup,
        id,
        overlay: name,
        ...trial,
        finished_at: new Date().toISOString(),
        duration_ms: Math.round(milliseconds),
        usage: usageOf(run) ?? null,
        ...assessmentOf(run, facts),
      };
      if (before && isKept) revise(before, line);
      else append(line);
    }
    return { stored, record };
  }

  const statuses = plan.flatMap(({ id }) =>
    trialsOf(header).map((trial) => log.results.get(trialKey(setup, id, trial))?.status ?? "error"),
  );
  return {
    finished: statuses.filter((status) => status !== "error").length,
    notices: noticesOf(header, earlier, log),
    of({ file: overlay, name }, loaded) {
      // Hashed again: a file that was edited since the plan was made must not be recorded as the planned one.
      const facts = "refusal" in loaded ? null : factsOf(loaded.scenario, options.agent);
      return overlayLog(name, plannedId(facts?.hashes ?? name, copies.get(overlay) ?? 0), facts);
    },
    close,
  };
}
