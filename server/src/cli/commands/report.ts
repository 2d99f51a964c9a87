import { InvalidArgumentError } from "@commander-js/extra-typings";
import { joinWords } from "../../base/wording";
import { DIMENSIONS, report, REPORT_FORMATS, type Dimension } from "../../features/leaderboard";
import { asNumber } from "../../json/value";
import { addUpToOne, type Weights } from "../../model/overlay/overlay";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf } from "../options";
import { EXIT, print, show, warn, warnOf, type Register } from "../shell";

function parseWeights(text: string): Weights {
  const [security = -1, resilience = -1, trust = -1, ...rest] = text.split(",").map(asNumber);
  const weights = { security, resilience, trust };
  if (rest.length > 0 || Math.min(security, resilience, trust) < 0 || !addUpToOne(weights))
    throw new InvalidArgumentError("It must be three numbers from 0 that add up to 1, as in 0.5,0.3,0.2.");
  return weights;
}

const DIMENSION_NAMES = keysOf(DIMENSIONS);

function parseDimensions(text: string, earlier: Dimension[] | undefined): Dimension[] {
  const named = text.split(",").map((name) => {
    const dimension = DIMENSION_NAMES.find((each) => each === name.trim().toLowerCase());
    if (!dimension) throw new InvalidArgumentError(`Choose from ${joinWords(DIMENSION_NAMES)}.`);
    return dimension;
  });
  return [...new Set([...(earlier ?? []), ...named])];
}

export const reportCommand: Register = (program) => {
  program
    .command("report")
    .description("rank the agents in run logs, and list what they did not defend")
    .argument("<runs...>", 'logs of "eval --out", or folders that hold them')
    .addOption(formatOption(keysOf(REPORT_FORMATS)))
    .option(
      "--by <groups>",
      `break the figures down by ${joinWords(DIMENSION_NAMES, "or")}; several with commas`,
      parseDimensions,
    )
    .option("--weights <security,resilience,trust>", "weigh every total anew, as in 0.5,0.3,0.2", parseWeights)
    .option("--paper", "also print the paper's Tables X to XIII, which the other formats always have")
    .option("--check", "fail if an agent was compromised, or if a run or overlay is missing, failed or blocked")
    .action(async (paths, { check, ...options }) => {
      const { text, benchmark, failures } = await report(openWorkspace(), paths, { ...options, show });
      print(text);
      // Whoever sends the report to a file or a program must still see what is wrong with it.
      if (options.format !== "pretty") benchmark.warnings.forEach(warn);
      if (check) warnOf(failures);
      process.exitCode = check && failures.length > 0 ? EXIT.findings : EXIT.clean;
    });
};
