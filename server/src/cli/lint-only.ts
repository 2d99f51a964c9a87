import { lintCommand } from "./commands/lint";
import { runProgram } from "./program";

void runProgram({ "Commands:": [lintCommand] });
