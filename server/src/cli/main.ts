#!/usr/bin/env node
import { Command, CommanderError } from "@commander-js/extra-typings";
import { InputError } from "../json/input-error";
import { VERSION } from "../workspace/identity.generated";
import { EXIT, warn, type Register } from "./shell";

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

async function main(): Promise<void> {
  const program = new Command("secbench")
    .description("Write, lint and evaluate α³-SecBench security overlays.")
    .version(VERSION)
    .exitOverride();
  const asked = COMMANDS.get(process.argv[2] ?? "");
  for (const load of asked ? [asked] : COMMANDS.values()) (await load()).register(program);
  await program.parseAsync();
}

// A reader that has had enough, such as `head`, is no failure, and the exit code still tells the result.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exit(EXIT.failed);
  });
}

main().catch((error: unknown) => {
  // Commander has printed its own message, or the help that was asked for.
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.failed;
  if (error instanceof InputError) warn(error.message);
  else if (!(error instanceof CommanderError)) console.error("secbench crashed:", error);
});
