import { runProgram } from "./program";

void runProgram([() => import("./commands/lint")]);
