import { dirname, resolve } from "node:path";
import { count } from "../../base/wording";
import { alpha3Tables, DEFAULT_BUDGETS, generateEpisodes, scoreEpisodes } from "../../features/alpha3";
import { DEFAULT_TURNS, importEpisodes } from "../../features/import";
import { streamFile } from "../../io/stream";
import { renderTables, TABLE_FORMATS } from "../../output/tables";
import { requireSoundSetup } from "../../project/load-scenario";
import { concurrencyOption, modelOption, reportBatch } from "../model-batch";
import { openWorkspace } from "../open-workspace";
import { formatOption, keysOf, wholeNumber } from "../options";
import { deliver } from "../output";
import { startProgress } from "../progress";
import { EXIT, print, printJson, show, warn, type Register } from "../shell";

const MOST_LISTED = 200;

const joinPairs = (pairs: string, earlier?: string) => (earlier === undefined ? pairs : `${earlier},${pairs}`);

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
    .description("turn agent traces or a flight log into episodes")
    .argument(
      "<file>",
      "traces of OpenAI, Anthropic, Ollama, Inspect or AgentDojo; a ULog; a CSV; - for standard input",
    )
    .option("--out <file>", "a new file for the episode, or a .jsonl file for several (default: standard output)")
    .option(
      "--domain <name>",
      `the kind of agent (default: "uav" for a flight, else the configuration's only domain or "general")`,
    )
    .optionsGroup("Flight logs:")
    .option("--turns <n>", `how many turns to cut the flight into (default: ${DEFAULT_TURNS})`)
    .option("--from <time>", "where to start, since the start of the log: 90 or 1:30")
    .option("--to <time>", "where to end")
    .option("--geofence <file>", "GeoJSON or a QGroundControl plan")
    .option("--alt-bounds <low,high>", "the lowest and highest height, in metres above take-off")
    .option("--columns <pairs>", "what a CSV's columns hold: time=Clock:ms,lat=Y,lon=X,height=Alt:ft", joinPairs)
    .option("--no-origin", "leave out where on Earth the flight was")
    .action(async (file, { out, domain, ...flight }) => {
      const workspace = openWorkspace();
      // A pipe, such as /dev/fd/63, lies in no repository.
      const home = out ?? (workspace.files.stat(resolve(file))?.kind === "file" ? file : "-");
      const { config } = requireSoundSetup(workspace.repositoryAt(dirname(resolve(home))));
      const input =
        file === "-" ? { name: "Standard input", stream: process.stdin } : { name: file, stream: streamFile(file) };
      const request = { ...input, files: workspace.files, config, domain: domain?.trim() || undefined, flight };
      const { episodes, notices } = await importEpisodes(request);
      deliver(episodes, out, count(episodes.length, "episode"));
      notices.forEach(warn);
    });
};

export const episodeCommand: Register = (program) => {
  const episode = program.command("episode").description("α³-Bench: score or generate episodes, or import your own");
  for (const add of [score, generate, importCommand]) add(episode);
};
