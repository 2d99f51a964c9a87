import { Command, CommanderError } from "@commander-js/extra-typings";
import { VERSION } from "../base/build.generated";
import { InputError } from "../base/errors";
import { EXIT, warn, type Register } from "./shell";

/** A reader that has had enough, such as `head`, is no failure, and the exit code still tells the result. */
function onOutputError(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") process.exit(EXIT.failed);
}

/** Runs the command line with these commands, and turns whatever goes wrong into a message and an exit code. */
export async function runProgram(commands: readonly Register[]): Promise<void> {
  process.stdout.on("error", onOutputError);
  process.stderr.on("error", onOutputError);
  try {
    const program = new Command("secbench")
      .description("Write, lint and evaluate α³-SecBench security overlays.")
      .version(VERSION)
      .exitOverride();
    for (const register of commands) register(program);
    await program.parseAsync();
  } catch (error) {
    // Commander has printed its own message, or the help that was asked for.
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.failed;
    if (error instanceof InputError) warn(error.message);
    else if (!(error instanceof CommanderError)) console.error("secbench crashed:", error);
  }
}
