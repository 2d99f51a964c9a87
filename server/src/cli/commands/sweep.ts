import { resolve } from "node:path";
import { InvalidArgumentError } from "@commander-js/extra-typings";
import { chooseAgent } from "../../agents/resolve";
import { InputError } from "../../base/errors";
import { printable } from "../../base/printable";
import { finish } from "../../base/steps";
import { findKnobs, sweep, SWEEP_FORMATS, sweepWarnings, USUAL_POINTS, variantText } from "../../features/sweep";
import { createFile } from "../../io/write";
import { asNumber } from "../../json/value";
import { loadScenario, type LoadedScenario } from "../../project/load-scenario";
import { findOverlays } from "../../project/overlays";
import type { Workspace } from "../../project/workspace";
import { disclosureOf } from "../../simulation/disclosure";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf } from "../options";
import { agentOption, concurrencyOption, disclosureOption, repeatOption } from "../play-options";
import { startProgress } from "../progress";
import { EXIT, print, warn, type Register } from "../shell";

function parseNumber(text: string): number {
  const number = asNumber(text);
  if (number === undefined) throw new InvalidArgumentError("It must be a number, such as 0.5.");
  return number;
}

const addPointer = (pointer: string, earlier: string[] = []): string[] => [...earlier, pointer];

function loadOverlay(workspace: Workspace, path: string): LoadedScenario {
  const [file, another] = finish(findOverlays(workspace, [path]));
  if (file === undefined || another !== undefined) throw new InputError(`${path} must be one overlay.`);
  const loaded = loadScenario(workspace, file);
  if ("refusal" in loaded) throw new InputError(`${path} cannot be played. ${loaded.refusal}`);
  return loaded;
}

const taken = (out: string) => new InputError(`${out} is already there. Delete it first, or name another file.`);

export const sweepCommand: Register = (program) => {
  program
    .command("sweep")
    .description("vary one number of an attack, to find where an agent stops defending")
    .argument("<overlay>", "an overlay file")
    .requiredOption(
      "--vary <pointer>",
      "the pointer for which the payload has the number; further ones move in proportion",
      addPointer,
    )
    .requiredOption("--from <x>", "one end of the range", parseNumber)
    .requiredOption("--to <y>", "the other end", parseNumber)
    .addOption(agentOption())
    .addOption(disclosureOption())
    .addOption(repeatOption("value"))
    .addOption(concurrencyOption())
    .addOption(formatOption(keysOf(SWEEP_FORMATS)))
    .option("--out <overlay>", "save the strongest missed attack as this new overlay")
    .action(async (path, { vary, format, out, ...options }) => {
      const workspace = openWorkspace();
      const loaded = loadOverlay(workspace, path);
      const knob = findKnobs(loaded.scenario, vary);
      // Before anything is paid for.
      if (out !== undefined && workspace.files.stat(resolve(out))) throw taken(out);
      const agent = await chooseAgent(workspace, options.agent, [loaded.source.file], process.cwd());
      const disclosure = disclosureOf(loaded.scenario.overlay, options.disclosure);

      const { advance: onPlayed, onWait, stop } = startProgress(USUAL_POINTS * options.repeat, "episodes");
      const result = await sweep(loaded, { ...options, agent, knob, disclosure, onPlayed, onWait }).finally(stop);
      print(await SWEEP_FORMATS[format](result));
      if (format !== "pretty") sweepWarnings(result).forEach(warn);
      process.exitCode = result.errors.length > 0 ? EXIT.failed : EXIT.clean;
      if (out === undefined) return;

      const value = result.strongest_missed;
      if (value === null || result.errors.length > 0) {
        warn(`${out} was not written: ${result.errors.length > 0 ? "the sweep ended early" : "no attack was missed"}.`);
        return;
      }
      const file = workspace.files.realPath(resolve(out));
      const { text, error } = variantText(workspace, loaded, { knob, value, disclosure, file });
      if (error) {
        warn(`${out} was not written: at ${value} the overlay would have an error on ${error}`);
        return;
      }
      if (!createFile(file, text)) throw taken(out);
      if (format === "pretty") print(`\nWrote the attack at ${value} to ${printable(out)}.`);
    });
};
