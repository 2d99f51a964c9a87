import { dirname } from "node:path";
import type { Run } from "../../../simulation/result";
import { canonicalHash, sameJson } from "../../../json/canonical";
import { count, joinWords } from "../../../base/wording";
import {
  RUN_FORMAT,
  RUN_VERSION,
  runKey,
  trialKey,
  trialsOf,
  type OverlayFacts,
  type PlannedOverlay,
  type RecordedResult,
  type ResultRecord,
  type RunHeader,
  type Trial,
} from "./records";
import { VERSION } from "../../../base/build.generated";
import { relativePath } from "../../../io/paths";
import { openJournal } from "../../../io/journal/append";
import { readRunLog, type RunLog } from "./read";
import { finishInSlices } from "../../../base/steps";
import type { Workspace } from "../../../project/workspace";
import type { EvalOptions } from "../evaluate";
import { factsOf, hashInputs, usageOf, verdictOf } from "./facts";
import { loadScenario, type LoadedScenario } from "../../../project/load-scenario";
import { describeSuite, type Suite, type SuiteMember } from "../suite";

type Loaded = LoadedScenario | { refusal: string };

/** One overlay's place in the log. */
export interface OverlayLog {
  stored: (trial: Trial) => RecordedResult | undefined;
  /** Appends the run, unless the log already says the same. */
  record: (trial: Trial, run: Run, milliseconds: number) => void;
}

export interface OpenRunLog {
  /** How many trials of the plan have a result that will be kept. */
  finished: number;
  /** What the user should know before anything is played. */
  notices: string[];
  of: (member: SuiteMember, loaded: Loaded) => OverlayLog;
  close: () => Promise<void>;
}

/** 96 bits: no two of a suite collide, and the plan stays small. */
const shortHash = (value: unknown) => canonicalHash(value).slice(0, 24);

/** By content, so that moving a file or the log costs nothing. `copy` tells identical files apart. */
const idOf = (content: unknown, copy: number) => shortHash([content, copy]);

function* planOverlays(workspace: Workspace, { own }: Suite, folder: string, { agent }: EvalOptions) {
  const seen = new Map<string, number>();
  const copies = new Map<string, number>();
  const plan: PlannedOverlay[] = [];
  for (const { file, name } of own) {
    const loaded = loadScenario(workspace, file);
    const content = "refusal" in loaded ? name : hashInputs(loaded.scenario, agent);
    const first = idOf(content, 0);
    const copy = seen.get(first) ?? 0;
    seen.set(first, copy + 1);
    if (copy > 0) copies.set(file, copy);
    plan.push({ id: copy > 0 ? idOf(content, copy) : first, name, path: relativePath(folder, file) });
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
    const log = await finishInSlices(readRunLog(workspace.files, file));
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
  const earlier = log.runs.find((run) => runKey(run.header) === runKey(header))?.header;
  if (!sameJson(header, { ...earlier, started_at: header.started_at })) append(header);

  /** A kept result is judged anew, and a later version of the evaluator may come to another verdict. */
  function reviseVerdict(before: RecordedResult, line: ResultRecord): void {
    const revised = { ...line, finished_at: before.finished_at, duration_ms: before.duration_ms };
    if (!sameJson({ ...revised, turns: undefined }, { ...before, overlay: line.overlay, readTurns: undefined }))
      append(revised);
  }

  function overlayLog(name: string, id: string, facts: OverlayFacts | null): OverlayLog {
    const stored = (trial: Trial) => log.results.get(trialKey(setup, id, trial));
    function record(trial: Trial, run: Run, milliseconds: number): void {
      const before = stored(trial);
      const line: ResultRecord = {
        setup,
        id,
        overlay: name,
        ...trial,
        finished_at: new Date().toISOString(),
        duration_ms: Math.round(milliseconds),
        usage: usageOf(run) ?? null,
        ...verdictOf(run, facts),
      };
      if (!before || before.status === "error") append(line);
      else reviseVerdict(before, line);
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
      const facts = "refusal" in loaded ? null : factsOf(loaded.scenario, agent);
      return overlayLog(name, idOf(facts?.hashes ?? name, copies.get(overlay) ?? 0), facts);
    },
    close,
  };
}
