import { dirname, join, resolve } from "node:path";
import { InputError } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import { disk } from "../../io/disk";
import { attempt, readText, realLocation, Unreadable } from "../../io/files";
import { gitLine } from "../../io/git/run";
import { workTreeOf } from "../../io/git/work-tree";
import { ancestors, isInside, relativePath } from "../../io/paths";
import { createFile } from "../../io/write";
import { CONFIG_FILE } from "../../model/config/config";
import type { Workspace } from "../../project/workspace";
import { describeCiAgent } from "./ci-agent";
import { CI_JOBS, type CiJob } from "./ci-jobs";
import { CONFIGURATION, GATE, hookScript } from "./templates";

export interface InitOptions {
  hook?: boolean;
  ci?: keyof typeof CI_JOBS;
  /** Where the CI job gets SecBench Studio. */
  from?: string;
  /** The agent that CI evaluates, and compares with a committed log. */
  agent?: string;
}

export interface InitStep {
  file: string;
  outcome: "Created" | "Kept" | "Skipped";
  /** What is left for the user to do. */
  advice?: string;
}

const write = (file: string, text: string, mode?: number): InitStep => ({
  file,
  outcome: createFile(file, text, mode) ? "Created" : "Kept",
});

const holds = (file: string, wanted: string): boolean => {
  const text = attempt(() => readText(disk, file, LIMITS.overlayBytes));
  return !(text instanceof Unreadable) && text.includes(wanted);
};

/** A second configuration would silently take this folder out of the one above it. */
function writeConfiguration(folder: string, top: string): InitStep {
  const existing = ancestors(folder)
    .filter((each) => isInside(top, each))
    .map((each) => join(each, CONFIG_FILE))
    .find((file) => disk.stat(file));
  return existing ? { file: existing, outcome: "Kept" } : write(join(folder, CONFIG_FILE), CONFIGURATION);
}

function writeHook(top: string, way: string): InitStep {
  // This honours core.hooksPath, and leads from a linked worktree to the hooks that it shares.
  let hooks = resolve(top, gitLine(top, "rev-parse", "--git-path", "hooks"));
  // Husky generates that folder, and runs the scripts of the one above.
  if (hooks.replaceAll("\\", "/").endsWith("/.husky/_")) hooks = dirname(hooks);
  const file = join(hooks, "pre-commit");

  const own = [top, resolve(top, gitLine(top, "rev-parse", "--git-common-dir"))];
  if (!own.some((folder) => isInside(disk.realPath(folder), realLocation(disk, hooks)))) {
    const advice = `core.hooksPath or a link leads out of this repository, so others may share it. Add \`secbench ${GATE}\` there yourself.`;
    return { file, outcome: "Skipped", advice };
  }
  const step = write(file, hookScript(way), 0o755);
  const runsGate = holds(file, `secbench ${GATE}`);
  return runsGate ? step : { ...step, advice: `It does not check overlays yet. Add to it: secbench ${GATE} || exit` };
}

/** An agent's job joins the lint job in a new file. Where that file exists without one, it gets a file of its own. */
function writeJobs(top: string, service: keyof typeof CI_JOBS, job: CiJob): InitStep {
  const { file: usual, agentFile, opening, lint, evaluate } = CI_JOBS[service];
  const { source, agent } = job;
  const isAddition = agent && disk.stat(join(top, usual)) && !holds(join(top, usual), " compare ");
  const file = isAddition ? agentFile : usual;
  if (!isInside(top, realLocation(disk, join(top, file))))
    return { file: join(top, file), outcome: "Skipped", advice: "A link leads from there out of this repository." };
  const start = isAddition ? opening("SecBench agent") : opening("SecBench") + lint(job);
  const step = write(join(top, file), start + (agent ? evaluate(job, agent) : ""));
  if (step.outcome !== "Created") return step;
  const advice = [
    source === undefined && "Set the CI variable SECBENCH_PACKAGE to a tarball or git URL of SecBench Studio.",
    service === "gitlab" && `Add to .gitlab-ci.yml: include: [{ local: ${file} }]`,
    ...(agent?.advice ?? []),
  ];
  return { ...step, advice: advice.filter(Boolean).join(" ") || undefined };
}

/** Sets `folder` up as an overlay repository, one file at a time. Nothing is overwritten. */
export function* init(
  workspace: Workspace,
  folder: string,
  { hook, ci, from, agent: name }: InitOptions,
): Generator<InitStep> {
  const workTree = workTreeOf(folder);
  if (hook && workTree === undefined) throw new InputError("--hook needs a git repository. Run `git init` first.");
  if (from !== undefined && !ci) throw new InputError("--from is for the job that --ci writes.");
  if (name !== undefined && !ci) throw new InputError("--agent is for the job that --ci writes.");
  const agent = name === undefined ? undefined : describeCiAgent(workspace, folder, name);
  // npm would look a bare name up in its registry, where this package is not.
  if (from !== undefined && !/^(git\+\w+|git|https|file):.|\.tgz$/.test(from))
    throw new InputError("--from must be a .tgz file or a git URL, such as git+https://… or git+ssh://….");

  const top = workTree ?? folder;
  const configuration = writeConfiguration(folder, top);
  const way = relativePath(top, dirname(configuration.file));
  yield configuration;
  if (hook) yield writeHook(top, way);
  // Without the dot, npm takes `vendor/x.tgz` for a repository on GitHub.
  const source = from === undefined || /^\w[\w+]+:/.test(from) ? from : `./${relativePath(top, resolve(folder, from))}`;
  if (ci) yield writeJobs(top, ci, { folder: way, source, agent });
}
