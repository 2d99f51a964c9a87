import { Option } from "@commander-js/extra-typings";
import { printable } from "../../base/printable";
import { CI_JOBS, init } from "../../features/init";
import { openWorkspace } from "../open-workspace";
import { keysOf } from "../options";
import { currentFolder, print, show, type Register } from "../shell";

export const initCommand: Register = (program) => {
  program
    .command("init")
    .description("set the current folder up as an overlay repository, overwriting nothing")
    .option("--hook", "also install git's pre-commit hook")
    .addOption(new Option("--ci [service]", "also write a CI job").choices(keysOf(CI_JOBS)).preset("github" as const))
    .option("--from <package>", "the tarball or git URL from which that job installs SecBench Studio")
    .option("--agent <agent>", "with --ci: also evaluate this agent, and compare it with a committed log")
    .action((options) => {
      for (const { file, outcome, advice } of init(openWorkspace(), currentFolder(), options))
        print(
          printable(
            `${outcome} ${show(file)}${outcome === "Kept" ? ", which exists" : ""}.${advice ? ` ${advice}` : ""}`,
          ),
        );
    });
};
