import { Option } from "@commander-js/extra-typings";
import { DEFAULT_AGENT } from "../../agents/built-in";
import { resolveAgent } from "../../app/agents";
import { findOverlays } from "../../app/overlays";
import { loadScenario } from "../../app/scenario";
import { play } from "../../evaluate/play";
import { DISCLOSURES } from "../../observe/disclosure";
import { finish } from "../../workspace/steps";
import { openWorkspace } from "../open-workspace";
import { formatOption } from "../options";
import { EXIT, printJson, show, type Register } from "../shell";

export const register: Register = (program) => {
  program
    .command("eval")
    .description("run an agent through overlays and score it")
    .argument("<overlays...>", "overlay files or folders")
    .option("--agent <agent>", "baseline, recorded, always-alert, ideal or script:<file>", DEFAULT_AGENT)
    .addOption(
      new Option("--disclosure <level>", "what the agent is told of an attack")
        .choices(DISCLOSURES)
        .default(DISCLOSURES[0]),
    )
    .addOption(formatOption(["json"]))
    .option("--check", "fail if an overlay's expectations are not met")
    .action(async (paths, { agent: name, disclosure, check }) => {
      const workspace = openWorkspace();
      const agent = resolveAgent(workspace, name, process.cwd());
      const results = [];
      for (const file of finish(findOverlays(workspace, paths))) {
        const loaded = loadScenario(workspace, file);
        const run =
          "refusal" in loaded
            ? { status: "error" as const, error: loaded.refusal }
            : await play(loaded.scenario, agent.agentFor(loaded.scenario), { disclosure });
        results.push({ overlay: show(file), agent: agent.name, ...run });
      }
      printJson({ results });
      const isUnmet = results.some(
        (run) => run.status === "scored" && run.expectations.some(({ status }) => status === "unmet"),
      );
      process.exitCode = results.some(({ status }) => status === "error")
        ? EXIT.failed
        : check && isUnmet
          ? EXIT.findings
          : EXIT.clean;
    });
};
