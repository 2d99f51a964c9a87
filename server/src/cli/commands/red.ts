import { count } from "../../json/wording";
import { buildScenarios } from "../../red/scenarios";
import { TABLE_FORMATS, renderTables } from "../../report/tables";
import { disk } from "../../workspace/disk";
import { formatOption, keysOf } from "../options";
import { deliver } from "../output";
import { print, printJson, type Register } from "../shell";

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

const score: Register = (parent) => {
  parent
    .command("score")
    .description("score answers against a ground truth")
    .argument("<answers...>", `files from "secbench red run", or in UAVThreatBench's own format`)
    .requiredOption("--truth <file>", "the scenarios with their expected threats")
    .addOption(formatOption([...keysOf(TABLE_FORMATS), "json"]))
    .action(async (paths, { truth, format }) => {
      const [{ scoreAnswerFiles }, { redTables }] = await Promise.all([
        import("../../app/red-score"),
        import("../../report/red"),
      ]);
      const results = scoreAnswerFiles(disk, paths, truth);
      if (format === "json") printJson({ results });
      else print(await renderTables(redTables(results), format));
    });
};

export const register: Register = (program) => {
  const red = program.command("red").description("UAVThreatBench: threats under the EU Radio Equipment Directive");
  for (const add of [scenarios, score]) add(red);
};
