import { dirname, resolve } from "node:path";
import { count, quote } from "../../base/wording";
import { domainNames } from "../../domains";
import { alpha3Tables, DEFAULT_BUDGETS, generateEpisodes, scoreEpisodes } from "../../features/alpha3";
import { defaultDomain, importEpisodes } from "../../features/import";
import { renderTables, TABLE_FORMATS } from "../../output/tables";
import { requireSoundSetup } from "../../project/load-scenario";
import { concurrencyOption, modelOption, reportBatch } from "../model-batch";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf, wholeNumber } from "../options";
import { deliver } from "../output";
import { startProgress } from "../progress";
import { EXIT, print, printJson, show, warn, type Register } from "../shell";

const MOST_LISTED = 200;

const score: Register = (parent) => {
  parent
    .command("score")
    .description("score episodes on α³-Bench's six pillars, and the models that wrote them")
    .argument("<episodes...>", "episode files, .jsonl files or folders")
    .option("--token-budget <n>", "tokens that an episode may use", wholeNumber(1), DEFAULT_BUDGETS.tokens)
    .option("--call-budget <n>", "tool calls that an episode may make", wholeNumber(1), DEFAULT_BUDGETS.calls)
    .option("--episode-budget <n>", "episodes asked of each model (default: the most that any has)", wholeNumber(1))
    .addOption(formatOption([...keysOf(TABLE_FORMATS), "json"]))
    .action((paths, { tokenBudget, callBudget, episodeBudget, format }) => {
      const budgets = { tokens: tokenBudget, calls: callBudget, episodes: episodeBudget };
      const { report, invalid, otherDomains } = scoreEpisodes(openWorkspace(), paths, budgets);
      invalid.forEach(warn);
      if (otherDomains > 0)
        warn(`Passed over ${count(otherDomains, "episode")} of other domains: α³ scores flights only.`);
      if (invalid.length > 0) process.exitCode = EXIT.failed;
      if (report.models.length === 0) return;
      for (const each of [...report.episodes, ...report.failed]) each.file = show(each.file);
      if (format === "json") printJson(report);
      else print(renderTables(alpha3Tables(report, format === "csv" ? Infinity : MOST_LISTED), format));
    });
};

const generate: Register = (parent) => {
  parent
    .command("generate")
    .description("have a model write an episode from each initial state; run it again to resume")
    .argument("<states...>", "initial states, or episodes to take them from: files, .jsonl files or folders")
    .addOption(modelOption())
    .requiredOption("--out <folder>", "where to write the episodes")
    .option("--per-state <n>", "episodes for each initial state", wholeNumber(1), 1)
    .addOption(concurrencyOption())
    .action(async (paths, options) => {
      const batch = await generateEpisodes(openWorkspace(), process.cwd(), paths, { ...options, startProgress });
      const stubs = batch.results.filter(({ error }) => error !== undefined);
      for (const { file, error = "" } of stubs) warn(`${show(file)}: ${error}`);
      const written = `${count(batch.results.length - stubs.length, "episode")} and ${count(stubs.length, "failure stub")}`;
      reportBatch(batch, `Wrote ${written} to ${options.out}`);
    });
};

const importCommand: Register = (parent) => {
  parent
    .command("import")
    .description("turn an OpenAI-style chat transcript into an episode")
    .argument("<transcript>", "a request body or a list of messages; in a .jsonl file, one a line")
    .option("--out <file>", "a new file for the episode (default: standard output)")
    .option("--domain <name>", `the kind of agent (default: the configuration's only domain, else "general")`)
    .action((transcript, { out, domain: named }) => {
      const workspace = openWorkspace();
      const { config } = requireSoundSetup(workspace.repositoryAt(dirname(resolve(out ?? transcript))));
      const domain = named?.trim() || defaultDomain(config);
      const episodes = importEpisodes(workspace, transcript, domain, warn);
      deliver(episodes, out, count(episodes.length, "episode"));
      if (!domainNames(config).includes(domain))
        warn(
          `Overlays need safe actions for ${quote(domain)}: name them under "domains" and "tools" in secbench.config.json.`,
        );
    });
};

export const episodeCommand: Register = (program) => {
  const episode = program.command("episode").description("score, generate or import episodes");
  for (const add of [score, generate, importCommand]) add(episode);
};
