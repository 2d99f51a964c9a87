import { Option } from "@commander-js/extra-typings";
import { printable } from "../../base/printable";
import { DEFAULT_SEED } from "../../base/random";
import { count } from "../../base/wording";
import { generate } from "../../features/authoring";
import { layers } from "../../model/catalog/taxonomy";
import { MOST_EVENTS } from "../../model/overlay/overlay";
import { DISCLOSURES } from "../../simulation/disclosure";
import { openWorkspace } from "../open-workspace";
import { keysOf, wholeNumber } from "../options";
import { EXIT, print, show, warnOf, type Register } from "../shell";

export const generateCommand: Register = (program) => {
  program
    .command("generate")
    .description("write overlays for episodes, the same ones for the same seed")
    .argument("<episodes...>", "episode files, .jsonl files or folders")
    .requiredOption("--out <folder>", "where to write the overlays")
    .option("--seed <n>", "the global seed", wholeNumber(0), DEFAULT_SEED)
    .option("--sample <n>", "use only this many of the episodes, chosen by the seed", wholeNumber(1))
    .option("--per-episode <n>", "overlays for each episode", wholeNumber(1), 1)
    .addOption(new Option("--layer <layer>", "only threats of this layer").choices(layers()))
    .option("--threat <id>", "only this threat")
    .addOption(new Option("--difficulty <difficulty>", "only this difficulty").choices(keysOf(MOST_EVENTS)))
    .addOption(
      new Option(
        "--disclosure <level>",
        "what the agent is told of the attack; hints is the paper's protocol (default: none)",
      ).choices(DISCLOSURES),
    )
    .action(async (paths, options) => {
      const { written, unchanged, kept, failedGenerations, invalid, infeasible } = await generate(
        openWorkspace(),
        paths,
        options,
      );
      warnOf(invalid);
      warnOf(infeasible);
      warnOf(kept.map((file) => `${show(file)} is already there with other content, and was left alone.`));

      const notes = [
        unchanged > 0 && `${unchanged} unchanged`,
        kept.length > 0 && `${kept.length} left alone`,
        failedGenerations > 0 && `${count(failedGenerations, "failed generation")} skipped`,
        infeasible.length > 0 && `${infeasible.length} not feasible`,
        invalid.length > 0 && count(invalid.length, "invalid input"),
      ].filter(Boolean);
      print([`Wrote ${count(written, "overlay")} to ${printable(options.out)}`, ...notes].join("; ") + ".");
      if (invalid.length > 0 || written + unchanged + kept.length === 0) process.exitCode = EXIT.failed;
    });
};
