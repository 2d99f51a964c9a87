import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { turnInput } from "../../server/src/agents/prompt";
import { promptFor } from "../../server/src/agents/transports/model";
import { interpretConfig } from "../../server/src/model/config/config";
import { briefingFor, createScenario } from "../../server/src/simulation/scenario";
import { asEpisode, DEFAULTS } from "../simulation/harness";
import { anOverlay } from "../support/fixtures";
import { ROOT } from "../support/project";

test("the docs show the prompt word for word", () => {
  expect(readFileSync(join(ROOT, "docs/agents.md"), "utf8")).toContain(promptFor({}, "uav"));
});

test("another domain hears nothing of aircraft, and is told which tools are safe", () => {
  const overlay = anOverlay((each) =>
    Object.assign(each, {
      episode_ref: { domain: "operations" },
      evaluation: { constraints: [], extra_tools: ["pause_rollout", "deploy"] },
    }),
  );
  const config = interpretConfig({ tools: { pause_rollout: "hold", deploy: "motion" } });
  const scenario = createScenario(overlay, asEpisode({ initial_state: {}, dialogue: [] }), { ...DEFAULTS, config });
  expect(promptFor({}, "operations")).not.toMatch(/uav|drone|flies|hover|\bland\b|return_to_home/i);
  expect(turnInput(briefingFor(scenario), {}).tools).toEqual([
    { name: "deploy" },
    { name: "pause_rollout", safe_action: true },
  ]);
});
