import { InputError } from "../../base/errors";
import { didYouMean, nearest, quote } from "../../base/wording";
import { colors, terminalTable } from "../../output/terminal";
import { ALL_RULES, describeFix, RULE_IDS } from "../../rules/registry";
import { formatOption } from "../options";
import { print, printJson, type Register } from "../shell";

export const rulesCommand: Register = (program) => {
  program
    .command("rules")
    .description("list the lint rules, or explain one")
    .argument("[id]", "a rule to explain")
    .addOption(formatOption(["pretty", "json"]))
    .action((wanted, { format }) => {
      const rules = ALL_RULES.filter(({ id }) => (wanted ?? id) === id);
      const [first] = rules;
      if (!first) throw new InputError(`${quote(wanted)} is not a rule.${didYouMean(nearest(wanted ?? "", RULE_IDS))}`);

      if (format === "json")
        printJson({
          rules: rules.map(({ id, level, summary, details, fix = null }) => ({
            id,
            severity: level,
            summary,
            details,
            fix,
          })),
        });
      else if (wanted)
        print(
          `${colors.bold(first.id)} (${first.level})\n\n${first.summary}\n${first.details}\n\n${describeFix(first.fix)}`,
        );
      else
        print(
          terminalTable(
            ["Rule", "Level", "Finds"],
            rules.map(({ id, level, summary }) => [id, level, summary]),
          ),
        );
    });
};
