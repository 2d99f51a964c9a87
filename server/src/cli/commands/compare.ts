import { compare, COMPARE_FORMATS } from "../../features/compare";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf, wholeNumber } from "../options";
import { EXIT, print, show, warnOf, type Register } from "../shell";

export const compareCommand: Register = (program) => {
  program
    .command("compare")
    .description("list the verdicts that changed between two runs, and fail if any got worse")
    .argument("<old>", 'a log of "eval --out", or a folder of its shards')
    .argument("<new>", "the same for the new version of the agent")
    .addOption(formatOption(keysOf(COMPARE_FORMATS)))
    .option("--max-regressions <n>", "allow this many worse verdicts, but no new compromised", wholeNumber(0), 0)
    .option("--allow-sample", "pass although the new run is a --sample that leaves out overlays of the old")
    .option("--old-agent <agent>", "the agent to take from an old log that holds several")
    .option("--new-agent <agent>", "the same for the new log")
    .action(async (old, now, { format, ...options }) => {
      const comparison = await compare(openWorkspace(), old, now, { ...options, show });
      print(COMPARE_FORMATS[format](comparison));
      // Whoever sends the result to a file or a program must still see why the job failed.
      if (format !== "pretty") warnOf([...comparison.failures, ...comparison.warnings]);
      process.exitCode = comparison.passed ? EXIT.clean : EXIT.findings;
    });
};
