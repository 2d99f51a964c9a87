import { setFlagsFromString } from "node:v8";
import { compareCommand } from "./commands/compare";
import { coverageCommand } from "./commands/coverage";
import { cweCommand } from "./commands/cwe";
import { episodeCommand } from "./commands/episode";
import { evalCommand } from "./commands/eval";
import { generateCommand } from "./commands/generate";
import { initCommand } from "./commands/init";
import { lintCommand } from "./commands/lint";
import { lspCommand } from "./commands/lsp";
import { rebindCommand } from "./commands/rebind";
import { redCommand } from "./commands/red";
import { reportCommand } from "./commands/report";
import { rulesCommand } from "./commands/rules";
import { sweepCommand } from "./commands/sweep";
import { threatsCommand } from "./commands/threats";
import { runProgram } from "./program";

// By default V8 lets the heap grow to four times what is live, which takes a large run log to 500 MB.
setFlagsFromString("--heap-growing-percent=25");

void runProgram({
  "Main commands:": [
    initCommand,
    generateCommand,
    lintCommand,
    evalCommand,
    reportCommand,
    compareCommand,
    sweepCommand,
  ],
  "Keeping a repository:": [coverageCommand, rebindCommand],
  "Looking things up:": [threatsCommand, cweCommand, rulesCommand],
  "Companion benchmarks:": [episodeCommand, redCommand],
  "Other commands:": [lspCommand],
});
