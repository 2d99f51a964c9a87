import { DEFAULT_SEED } from "../../base/random";
import { count } from "../../base/wording";
import { buildScenarios, redTables, runRed, scoreAnswerFiles } from "../../features/red";
import { disk } from "../../io/disk";
import { renderTables, TABLE_FORMATS } from "../../output/tables";
import { concurrencyOption, modelOption, reportBatch } from "../model-batch";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf, wholeNumber } from "../options";
import { deliver } from "../output";
import { startProgress } from "../progress";
import { print, printJson, warn, type Register } from "../shell";

const scenarios: Register = (parent) => {
  parent
    .command("scenarios")
    .description("build the 924 scenarios, as JSON")
    .option("--out <file>", "a new file for them (default: standard output)")
    .action(({ out }) => {
      const built = buildScenarios();
      deliver([built], out, count(built.length, "scenario"));
    });
};

const run: Register = (parent) => {
  parent
    .command("run")
    .description("ask a model for two threats a scenario; run it again to resume")
    .addOption(modelOption())
    .requiredOption("--out <file>", "the JSON-lines file that answers are added to")
    .option("--scenarios <file>", "ask about these, in UAVThreatBench's format (default: the 924 built in)")
    .option("--sample <n>", "only this many of the scenarios, chosen by the seed", wholeNumber(1))
    .option("--seed <n>", "the seed of the sample", wholeNumber(0), DEFAULT_SEED)
    .addOption(concurrencyOption())
    .action(async (options) => {
      const batch = await runRed(openWorkspace(), process.cwd(), { ...options, startProgress });
      const empty = batch.results.filter((threats) => threats.length === 0).length;
      if (empty > 0) warn(`No threat could be read in ${count(empty, "answer")}. Each counts as no match.`);
      reportBatch(batch, `Added ${count(batch.results.length, "answer")} to ${options.out}`);
    });
};

const score: Register = (parent) => {
  parent
    .command("score")
    .description("score answers against a ground truth")
    .argument("<answers...>", `files from "secbench red run", or in UAVThreatBench's own format`)
    .requiredOption("--truth <file>", "the scenarios with their expected threats")
    .addOption(formatOption([...keysOf(TABLE_FORMATS), "json"]))
    .action(async (paths, { truth, format }) => {
      const results = await scoreAnswerFiles(disk, paths, truth);
      if (format === "json") printJson({ results });
      else print(renderTables(redTables(results), format));
    });
};

export const redCommand: Register = (program) => {
  const red = program.command("red").description("UAVThreatBench: threats under the EU Radio Equipment Directive");
  for (const add of [scenarios, run, score]) add(red);
};
