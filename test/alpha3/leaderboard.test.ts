import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { summarizeModel } from "../../server/src/features/alpha3/models";
import { composite } from "../../server/src/features/alpha3/score";
import { secbench } from "../support/cli";
import { hasShared, project, SHARED } from "../support/project";

const BUDGET = 50;

describe.skipIf(!hasShared)("α³-Bench's published results", () => {
  const table = hasShared
    ? parse<Record<string, never>>(readFileSync(join(SHARED, "data/alpha3-leaderboard.csv")), {
        columns: true,
        cast: true,
      })
    : [];
  const rows = table.filter(({ domain }) => domain === "uav");

  it("have 17 models", () => expect(rows).toHaveLength(17));

  it.each(rows)("follow from their own inputs for $model", (row) => {
    const pillars = JSON.parse(String(row.pillars).replaceAll("'", '"'));
    const score = { alpha3: composite(pillars), pillars };
    const generations = Array.from({ length: BUDGET }, (_, index) => ({
      attempts: index === 0 ? row.total_attempt_calls - (BUDGET - 1) : 1,
      ...(index < row.n && { score, seconds: row.mean_gen_time_s, tokens: row.mean_total_tokens }),
    }));
    const summary = summarizeModel(row.model, generations, BUDGET);

    // The interval needs each episode's score, which the table does not hold.
    const figures = Object.keys(row).filter((column) => !["model", "domain", "pillars", "ci95"].includes(column));
    expect(figures).toHaveLength(14);
    for (const column of figures) expect(summary[column], column).toBeCloseTo(row[column], 10);
    const macro = table.find(({ model, domain }) => model === row.model && domain === "macro");
    expect(summary.alpha3_rel).toBeCloseTo(macro!.mean, 10);
  });

  it("score real episodes, and count each failure against the model of its neighbours", () => {
    const { status, json } = secbench(project(), [
      "episode",
      "score",
      join(SHARED, "data/episodes"),
      "--format",
      "json",
    ]);
    expect([status, json.episodes.length, json.failed.length, json.models.length]).toEqual([0, 23, 3, 17]);
    expect(json.episodes.filter(({ pillars }) => pillars.TO !== 1 || pillars.TC !== 1)).toEqual([]);
    const model = (name) => json.models.find((each) => each.model === name);
    expect(model("openai/gpt-5.2-chat")).toMatchObject({ n: 2, failed: 1, reliability: 2 / 3 });
    expect(model("claude-haiku-4.5").pillars.IQ).toBeCloseTo(0.9444444444444445, 12);
  });
});
