import { inspect } from "node:util";
import { Command, CommanderError } from "@commander-js/extra-typings";
import { VERSION } from "../base/build.generated";
import { InputError } from "../base/errors";
import { EXIT, warn, type Register } from "./shell";
import { write } from "./standard-streams";

/** A reader that has had enough, such as `head`, is no failure, and the exit code still tells the result. */
function onOutputError(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") process.exit(EXIT.failed);
}

function explain(error: unknown): void {
  try {
    if (error instanceof InputError) warn(error.message);
    else write("stderr", `secbench crashed: ${inspect(error)}\n`);
  } catch {
    // Standard error is on the full disk too, so the exit code alone tells.
  }
}

/**
 * Runs the command line with these commands, each under its heading in the help, and turns whatever goes wrong into a
 * message and an exit code.
 */
export async function runProgram(groups: Record<string, readonly Register[]>): Promise<void> {
  process.stdout.on("error", onOutputError);
  process.stderr.on("error", onOutputError);
  // A write past `ulimit -f` must fail like any other. Libraries that clean up on signals would end the process.
  process.on("SIGXFSZ", () => undefined);
  try {
    const program = new Command("secbench")
      .description("Write, lint and evaluate α³-SecBench security overlays.")
      .version(VERSION)
      .configureOutput({ writeOut: (text) => write("stdout", text), writeErr: (text) => write("stderr", text) })
      .exitOverride();
    for (const [heading, commands] of Object.entries(groups)) {
      program.commandsGroup(heading);
      for (const register of commands) register(program);
    }
    // Asked for by name, `help` joins the last group.
    program.helpCommand(true);
    await program.parseAsync();
  } catch (error) {
    // Commander has printed its own message, or the help that was asked for.
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.failed;
    if (!(error instanceof CommanderError)) explain(error);
  }
}
