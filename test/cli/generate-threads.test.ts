import { expect, test } from "vitest";
import { secbench } from "../support/cli";
import { anEpisode } from "../support/fixtures";
import { project } from "../support/project";

const generate = (root, count) =>
  secbench(root, ["generate", "mission.json", "--out", "made", "--difficulty", "easy", "--per-episode", String(count)]);

test("threads write the overlays that one thread would", () => {
  const root = project({ "mission.json": anEpisode(undefined, 4) });
  expect(generate(root, 1500).stdout).toBe("Wrote 1500 overlays to made.\n");
  expect(generate(root, 6000).stdout).toBe("Wrote 4500 overlays to made; 1500 unchanged.\n");
});

test("a number of overlays that no run could write is refused", () => {
  const refusal = generate(project({ "mission.json": anEpisode() }), 1e12);
  expect(refusal).toMatchObject({ status: 2, stderr: expect.stringContaining("at most") });
});
