import { runProgram } from "./program";
import type { Register } from "./shell";

/** Only the command that is asked for gets loaded. */
const COMMANDS = new Map<string, () => Promise<{ register: Register }>>([
  ["lint", () => import("./commands/lint")],
  ["generate", () => import("./commands/generate")],
  ["eval", () => import("./commands/eval")],
  ["report", () => import("./commands/report")],
  ["coverage", () => import("./commands/coverage")],
  ["init", () => import("./commands/init")],
  ["rebind", () => import("./commands/rebind")],
  ["threats", () => import("./commands/threats")],
  ["cwe", () => import("./commands/cwe")],
  ["rules", () => import("./commands/rules")],
  ["episode", () => import("./commands/episode")],
  ["red", () => import("./commands/red")],
  ["lsp", () => import("./commands/lsp")],
]);

const asked = COMMANDS.get(process.argv[2] ?? "");
void runProgram(asked ? [asked] : COMMANDS.values());
