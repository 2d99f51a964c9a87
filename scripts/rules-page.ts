import { writeFileSync } from "node:fs";
import { ALL_RULES, describeFix } from "../server/src/rules/registry";

const INTRODUCTION = `# Lint rules

<!-- Written by \`npx tsx scripts/rules-page.ts\` from the rules' own descriptions. -->

A finding has a rule id, the JSON Pointer and range of the value at fault, and a message that says what would be right.
One mistake gives one finding: a rule stays silent where a value that it needs is already reported.

A *safe* fix has one right answer; \`secbench lint --fix\` and the editor's fix-all apply it. A *choice* is offered only
in the editor. To change a rule's level, see [Configuration](configuration.md#rule-levels). To silence one in one file:

\`\`\`json
"x-secbench-ignore": [{ "rule": "late-onset", "reason": "The attack is meant to hit the landing." }]
\`\`\`

Episodes are checked when they are open in the editor or named on the command line. Other JSON files are left alone.
`;

export function rulesPage(): string {
  const rows = ALL_RULES.map(({ id, level, summary }) => `| [\`${id}\`](#${id}) | ${level} | ${summary} |`);
  const sections = ALL_RULES.map(
    ({ id, level, summary, details, fix }) =>
      `## ${id}\n\n${summary} ${details}\n\nLevel: ${level}. ${describeFix(fix)}\n`,
  );
  return [INTRODUCTION, ["| Rule | Level | Finds |", "|---|---|---|", ...rows, ""].join("\n"), ...sections].join("\n");
}

if (process.argv[1]?.endsWith("rules-page.ts")) writeFileSync("docs/rules.md", rulesPage());
