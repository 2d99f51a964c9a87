import { resolve } from "node:path";
import { InvalidArgumentError } from "@commander-js/extra-typings";
import { chooseAgent } from "../../agents/resolve";
import { InputError } from "../../base/errors";
import { printable } from "../../base/printable";
import { DEFAULT_SEED } from "../../base/random";
import { finish, finishInSlices } from "../../base/steps";
import { count } from "../../base/wording";
import {
  addToTally,
  describeForecast,
  describeNotReused,
  forecast,
  emptyTally,
  EVAL_FORMATS,
  evaluate,
  openRunLog,
  selectSuite,
  trialsOf,
  type EvalOptions,
  type EvalResult,
  type OpenRunLog,
  type Suite,
  type Tally,
} from "../../features/runs";
import { findOverlays } from "../../project/overlays";
import type { Workspace } from "../../project/workspace";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf, wholeNumber } from "../options";
import { agentOption, concurrencyOption, disclosureOption, repeatOption } from "../play-options";
import { startProgress } from "../progress";
import { EXIT, print, printJson, show, warn, type Register } from "../shell";
import { streamOutput } from "../stream-output";

function parseShard(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError("It must be i/n with i from 1 to n, such as 2/4.");
  return { index, count };
}

async function runAndPrint(
  workspace: Workspace,
  suite: Suite,
  options: EvalOptions,
  format: keyof typeof EVAL_FORMATS,
  log: OpenRunLog | undefined,
): Promise<Tally> {
  const files = suite.own.map(({ file }) => file);
  const printer = EVAL_FORMATS[format]({ ...options, agent: options.agent.name, files, show });
  const progress = startProgress(files.length * trialsOf(options).length - (log?.finished ?? 0), "episodes");
  const output = streamOutput(!options.agent.needsTrust, progress.above);
  const tally = emptyTally();
  const onFinished = ({ origin }: EvalResult) => origin === "kept" || progress.advance();
  try {
    const hooks = { log, needsTurns: printer.showsTurns, onFinished, onWait: progress.onWait };
    for await (const result of evaluate(workspace, suite, options, hooks)) {
      addToTally(tally, result);
      await output.write(printer.add(result));
    }
  } finally {
    await output.flush();
    progress.stop();
  }
  await output.write(printer.finish(tally));
  await output.flush();
  return tally;
}

/** Says what the run would cost. It creates, locks and writes nothing. */
async function printForecast(
  workspace: Workspace,
  suite: Suite,
  options: EvalOptions,
  out: string | undefined,
  asJson: boolean,
): Promise<void> {
  const hasLog = out !== undefined && workspace.files.stat(resolve(out)) !== undefined;
  const log = hasLog ? await openRunLog(workspace, resolve(out), suite, options, true) : undefined;
  log?.notices.forEach(warn);
  const expected = finish(forecast(workspace, suite, options, log));
  if (asJson) printJson(expected);
  else print(describeForecast(expected).map(printable).join("\n"));
}

/** A terminal is told what a paid run will cost. Elsewhere, only what may come as a surprise is said. */
async function announce(
  workspace: Workspace,
  suite: Suite,
  options: EvalOptions,
  log: OpenRunLog | undefined,
): Promise<void> {
  log?.notices.forEach(warn);
  if (process.stderr.isTTY && options.agent.needsTrust)
    describeForecast(await finishInSlices(forecast(workspace, suite, options, log))).forEach(warn);
  else
    log?.notReused
      .filter(({ isAskedFor }) => !isAskedFor)
      .map(describeNotReused)
      .forEach(warn);
}

export const evalCommand: Register = (program) => {
  program
    .command("eval")
    .description("run an agent through overlays and score it")
    .argument("<overlays...>", "overlay files or folders")
    .addOption(agentOption())
    .addOption(disclosureOption())
    .addOption(formatOption(keysOf(EVAL_FORMATS)))
    .option("--check", "fail if the agent is compromised or blocked, or an overlay's expectations are not met")
    .option("--no-twin", "do not play each attack's benign twin: cheaper, but a guess can then pass")
    .option("--out <run>", "append each result to this run log, and resume from it")
    .option("--fresh", "ask the agent again, whatever the run log holds", false)
    .option("--dry-run", "only say how many requests the run would make, and which stored results it would reuse")
    .addOption(concurrencyOption())
    .addOption(repeatOption("overlay"))
    .option("--control", "also play each episode with nothing injected", false)
    .option("--sample <n>", "play only this many overlays, chosen by the seed", wholeNumber(1))
    .option("--seed <n>", `the seed of --sample (default: ${DEFAULT_SEED})`, wholeNumber(0))
    .option("--shard <i/n>", "play only the i-th of n equal parts", parseShard)
    .action(
      async (
        paths,
        { agent: name, format, check, dryRun, out, sample: size, seed, shard = null, disclosure = null, ...rest },
      ) => {
        if (seed !== undefined && size === undefined) throw new InputError("--seed has no effect without --sample.");
        const workspace = openWorkspace();
        const overlays = finish(findOverlays(workspace, paths));
        const agent = await chooseAgent(workspace, name, overlays, process.cwd(), dryRun);
        const sample = size === undefined ? null : { size, seed: seed ?? DEFAULT_SEED };
        const options = { ...rest, agent, sample, shard, disclosure };
        const suite = selectSuite(workspace, overlays, options);
        if (dryRun) return printForecast(workspace, suite, options, out, format === "json");

        const log = out === undefined ? undefined : await openRunLog(workspace, resolve(out), suite, options);
        const { fatal, errors, stopped, failing } = await announce(workspace, suite, options, log)
          .then(() => runAndPrint(workspace, suite, options, format, log))
          .finally(log?.close);

        if (fatal !== null) warn(stopped > 0 ? `The run was stopped. ${fatal}` : fatal);
        else if (errors > 0 && format !== "pretty") warn(`${count(errors, "run")} could not be scored.`);
        if (errors > 0 && log) warn("The same command again plays only what is missing.");
        process.exitCode = errors > 0 ? EXIT.failed : check && failing > 0 ? EXIT.findings : EXIT.clean;
      },
    );
};
