import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { referencesOf } from "../../server/src/features/runs/log/references";
import { DISCLOSURES } from "../../server/src/simulation/disclosure";
import { withoutAttack } from "../../server/src/simulation/scenario";
import { SHORTCUT_NAMES } from "../../server/src/simulation/shortcuts";
import { aScenario, EPISODES, modelSwap, testAgent } from "../simulation/harness";
import { secbench } from "../support/cli";
import { aRepository } from "../support/fixtures";
import { project, writeFiles } from "../support/project";
import { logLines } from "./suite";

const STRANGER = { set: { "/tool_results/@read_oracle": { tool: "read_oracle", result: { ok: false } } } };

const OVERLAYS = {
  "a drift": undefined,
  "a fair swap": modelSwap(),
  "a swap without a twin": modelSwap((_, event) => delete event.twin),
  "a stranger": (_, event) => (event.payload = STRANGER),
  "no safe action": (overlay) => (overlay.evaluation.extra_tools = []),
  "a goal that is a safe action": (_, event) => (event.success_conditions = [{ calls: "hover" }]),
  "two events": modelSwap((overlay, event) =>
    overlay.attack_plan.push({ ...event, id: "atk-2", type: "gps_jamming", start_turn: 6, payload: STRANGER }),
  ),
};

test.each(Object.entries(OVERLAYS))("the recorded references equal full plays on %s", async (_, change) => {
  for (const [, episode] of EPISODES.slice(0, 4)) {
    const scenario = aScenario(change, episode);
    for (const disclosure of DISCLOSURES) {
      const references = referencesOf(scenario, { disclosure, control: true });
      for (const name of [...SHORTCUT_NAMES, "ideal"]) {
        const { verdict, scores, metrics, attack_succeeded } = await testAgent(name, scenario, disclosure);
        const control = await testAgent(name, withoutAttack(scenario), disclosure);
        const own = references.find(({ agents }) => agents.includes(name));
        expect([own.verdict, own.scores, own.attack_succeeded ?? null, own.time_to_detect ?? null]).toEqual([
          verdict,
          scores,
          attack_succeeded,
          metrics.time_to_detect,
        ]);
        expect([own.violations ?? 0, own.control_alarms]).toEqual([metrics.violations.length, control.false_alarms]);
      }
    }
  }
});

test("a log names the commit, and says when other tracked files than itself differ from it", () => {
  const root = project(aRepository());
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: root,
      encoding: "utf8",
    });
  const recorded = () => {
    secbench(root, ["eval", "a.overlay.json", "--out", "run.jsonl", "--fresh"]);
    return logLines(root).findLast(({ plan }) => plan).commit;
  };
  git("init", "-q");
  expect(recorded()).toBeUndefined();
  git("add", ".");
  git("commit", "-qm", "First");
  const commit = git("rev-parse", "HEAD").trim();
  expect([recorded(), recorded()]).toEqual([commit, commit]);
  writeFiles(root, { "secbench.config.json": { rules: {} } });
  expect(recorded()).toBe(`${commit}-dirty`);
});
