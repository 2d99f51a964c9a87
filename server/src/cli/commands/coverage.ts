import { coverageOf, coverageTables } from "../../features/coverage";
import { renderTables, TABLE_FORMATS } from "../../output/tables";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf } from "../options";
import { print, printJson, show, warn, warnOf, type Register } from "../shell";

export const coverageCommand: Register = (program) => {
  program
    .command("coverage")
    .description("show which threats, layers and weaknesses the overlays cover, and which overlays are duplicates")
    .argument("[paths...]", "overlays or folders (default: the current folder)")
    .addOption(formatOption([...keysOf(TABLE_FORMATS), "json"]))
    .option("--all", "list the covered threats and weaknesses too")
    .action((paths, { format, all = false }) => {
      const found = coverageOf(openWorkspace(), paths.length > 0 ? paths : ["."]);
      const duplicates = found.duplicates.map((files) => files.map(show));
      const coverage = { ...found, duplicates, uncounted: found.uncounted.map(({ file }) => show(file)) };
      warnOf(found.uncounted.map(({ file, refusal }) => `${show(file)} is left out. ${refusal}`));
      if (format === "json") {
        printJson(coverage);
        return;
      }
      const document = coverageTables(coverage, coverage.uncounted, all);
      print(renderTables(document, format));
      if (format === "csv") document.warnings?.forEach(warn);
    });
};
