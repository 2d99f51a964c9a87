import { printable } from "../../base/printable";
import { count, quote } from "../../base/wording";
import { applyRebind, planRebind, type Rebinding } from "../../features/authoring";
import type { ValueDifference } from "../../json/differences";
import { colors } from "../../output/terminal";
import { describeLocation } from "../../project/episodes";
import { openWorkspace } from "../open-workspace";
import { formatOption } from "../options";
import { EXIT, print, printJson, show, warn, type Register } from "../shell";

const MOST_DIFFERENCES = 20;

function describeDifference({ pointer, before, after }: ValueDifference): string {
  if (before === undefined) return `${pointer}: added ${quote(after)}`;
  return after === undefined
    ? `${pointer}: removed ${quote(before)}`
    : `${pointer}: ${quote(before)} → ${quote(after)}`;
}

function describeHistory({ history, episode }: Rebinding): string[] {
  if (episode.line !== undefined) return ["unknown: earlier versions of a .jsonl file are not searched"];
  if (!history) return ["unknown: git's history of this file lacks the version that was bound"];
  const { commit, differences } = history;
  const more = differences.length - MOST_DIFFERENCES;
  return [
    `${count(differences.length, "difference")} from commit ${commit.slice(0, 12)}`,
    ...differences.slice(0, MOST_DIFFERENCES).map(describeDifference),
    ...(more > 0 ? [`and ${more} more, which --format json lists`] : []),
  ];
}

function describe(rebinding: Rebinding): string {
  const { episode, oldHash, newHash, overlays } = rebinding;
  const facts = { Bound: [oldHash], Now: [newHash], Changes: describeHistory(rebinding), Overlays: overlays.map(show) };
  const lines = Object.entries(facts).flatMap(([label, texts]) =>
    texts.map((text, index) => `  ${colors.dim(`${(index === 0 ? label : "").padEnd(9)}│`)} ${printable(text)}`),
  );
  const name = printable(describeLocation({ ...episode, file: show(episode.file) }));
  return `Episode ${colors.bold(name)}\n${lines.join("\n")}\n\n`;
}

export const rebindCommand: Register = (program) => {
  program
    .command("rebind")
    .description("list what has changed in the episodes of overlays, then bind the overlays to them as they are now")
    .argument("<overlays...>", "overlays or folders")
    .option("--dry-run", "only list")
    .addOption(formatOption(["pretty", "json"]))
    .action((paths, { dryRun = false, format }) => {
      const workspace = openWorkspace();
      const plan = planRebind(workspace, paths);
      if (format === "pretty") for (const rebinding of plan.rebindings) print(describe(rebinding));
      else
        printJson({
          dry_run: dryRun,
          episodes: plan.rebindings.map(({ episode, oldHash, newHash, overlays, history }) => ({
            file: show(episode.file),
            line: episode.line ?? null,
            old_hash: oldHash,
            new_hash: newHash,
            commit: history?.commit ?? null,
            differences: history?.differences ?? null,
            overlays: overlays.map(show),
          })),
          refused: plan.refused.map(({ file, reason }) => ({ file: show(file), reason })),
        });

      const broken = dryRun ? [] : applyRebind(workspace, plan);
      for (const { file, reason } of plan.refused) warn(`${show(file)} cannot be rebound. ${reason}`);
      for (const { file, reason } of broken) warn(`${show(file)} is rebound, and has an error on ${reason}`);
      const stale = plan.rebindings.reduce((sum, { overlays }) => sum + overlays.length, 0);
      if (format === "pretty")
        print(`${dryRun ? "Would rebind" : "Rebound"} ${stale} of ${count(plan.overlays, "overlay")}.`);
      if (plan.refused.length + broken.length > 0) process.exitCode = EXIT.findings;
    });
};
