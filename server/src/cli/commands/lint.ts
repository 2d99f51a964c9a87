import { lint } from "../../app/lint";
import { findTargets } from "../../app/targets";
import { InputError } from "../../json/input-error";
import { LINT_FORMATS } from "../../report/lint";
import { countSeverity } from "../../report/lint/summary";
import { finish } from "../../workspace/steps";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf, wholeNumber } from "../options";
import { EXIT, print, show, warn, type Register } from "../shell";

export const register: Register = (program) => {
  program
    .command("lint")
    .description("check overlays against the schema, the rules and their episodes")
    .argument("[paths...]", "overlays, episodes or folders (default: the current folder)")
    .addOption(formatOption(keysOf(LINT_FORMATS)))
    .option("--fix", "apply the safe fixes")
    .option("--max-warnings <n>", "fail with more warnings than this", wholeNumber(0))
    .option("--no-cache", "neither read nor write the cache")
    .action((given, { format, fix, maxWarnings = Infinity, cache }) => {
      const paths = given.length > 0 ? given : ["."];
      const workspace = openWorkspace({ cache });
      const result = finish(lint(workspace, finish(findTargets(workspace, paths)), { fix }));
      if (result.overlays + result.others + result.reports.length === 0)
        throw new InputError(`No overlay was found in ${paths.join(", ")}.`);

      print(LINT_FORMATS[format]({ ...result, show }));
      const hasTooManyWarnings = countSeverity(result.reports, "warning") > maxWarnings;
      if (hasTooManyWarnings) warn(`There are more warnings than --max-warnings ${maxWarnings} allows.`);
      if (result.hasSetupErrors) process.exitCode = EXIT.failed;
      else if (hasTooManyWarnings || countSeverity(result.reports, "error") > 0) process.exitCode = EXIT.findings;
    });
};
