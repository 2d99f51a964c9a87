import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { secbench } from "../support/cli";
import { anEpisode } from "../support/fixtures";
import { json, project } from "../support/project";

const score = (files, ...args) => secbench(project(files), ["episode", "score", ...args]);
const scoreFolder = (files, ...args) => score(files, ".", "--format", "json", ...args);
const valid = (meta = {}, success = true) => anEpisode((episode) => Object.assign(episode, { _meta: meta, success }));
const stub = (meta = {}) => anEpisode((episode) => (episode._meta = { generation_failed: true, ...meta }), 0);
const groups = (files) =>
  Object.fromEntries(scoreFolder(files).json.models.map(({ model, n, failed }) => [model, [n, failed]]));

it("gives each episode its pillars, however the file was saved", () => {
  const saved = `\uFEFF// mine\r\n${json(valid({}, false)).replaceAll("\n", "\r\n")}`;
  const { status, json: report } = scoreFolder({ "a.json": valid({}, false), "b.json": saved, "other.json": {} });
  const expected = { alpha3: expect.closeTo(0.7, 12), pillars: { TO: 0, SP: 1, TC: 1, IQ: 1, NR: 1, CC: 1 } };
  expect(report.episodes).toMatchObject([
    { file: "a.json", ...expected },
    { file: "b.json", ...expected },
  ]);
  expect(status).toBe(0);
});

it("explains a single episode", () => {
  const { stdout } = score({ "a.json": valid({}, false) }, "a.json");
  expect(stdout).toContain("a.json: α³ 0.700");
  expect(stdout).toMatch(/TO Task outcome +0\.30 +0\.000 +The mission failed\./);
});

const RUN = {
  "acme/large/uav/1.json": valid({ attempts_used: 1, gen_time_s: 10, usage: { total_tokens: 1000 } }),
  "acme/large/uav/2.json": valid({ attempts_used: 2, gen_time_s: 30, usage: { total_tokens: 3000 } }, false),
  "acme/large/uav/3.json": stub({ attempts_used: 3, gen_time_s: 900, error: "not JSON" }),
  "acme/small/uav/1.json": stub(),
};

it("counts failed generations against a model", () => {
  const { models, failed, budgets } = scoreFolder(RUN).json;
  const adjusted = 0.85 * (2 / 3) * (2 / 3) * (3 / 6);
  expect(budgets).toEqual({ tokens: 10_000, calls: 25, episodes: 3 });
  expect(failed[0]).toEqual({ file: "acme/large/uav/3.json", model: "acme/large", error: "not JSON" });
  expect(models).toMatchObject([
    {
      model: "acme/large",
      mean: expect.closeTo(0.85, 12),
      ci95: expect.closeTo(1.96 * 0.15, 12),
      success_rate: 0.5,
      reliability: 2 / 3,
      coverage: 2 / 3,
      call_efficiency: 0.5,
      alpha3_rel: expect.closeTo(adjusted, 12),
      alpha3_per_second: expect.closeTo(adjusted / 20, 12),
      alpha3_per_1k_tokens: expect.closeTo(adjusted / 2, 12),
    },
    { model: "acme/small", mean: null, reliability: 0, total_attempt_calls: 1, alpha3_rel: 0, alpha3_per_second: null },
  ]);
});

it("takes the user's budgets", () => {
  const { episodes, models } = scoreFolder(
    RUN,
    "--token-budget",
    "500",
    "--call-budget",
    "2",
    "--episode-budget",
    "10",
  ).json;
  expect(episodes[0].pillars.CC).toBe((0.5 + 0.25) / 2);
  expect(models[0]).toMatchObject({ coverage: 0.2, call_efficiency: 1 });
});

it("prints the tables for people and for spreadsheets", () => {
  expect(score(RUN, ".").stdout).toMatch(/acme\/large +2 +1 +0\.667 +0\.667 +0\.500 +0\.189 +0\.0094 +0\.094/);
  const rows = parse(score(RUN, ".", "--format", "csv").stdout, { columns: true });
  expect(rows).toContainEqual(expect.objectContaining({ Table: "Models", Model: "acme/large", Failed: "1" }));
});

it("finds the model in the metadata, the file's name or the folder", () => {
  expect(
    groups({
      "flat/a__1.json": valid(),
      "flat/a__2.json": stub({ model: "acme/a" }),
      "flat/b__1.json": valid(),
      "flat/b__2.json": valid({ model: "acme/c" }),
      "mine/1.json": valid(),
      "lines.jsonl": `${JSON.stringify(valid())}\n${JSON.stringify(stub())}\n`,
    }),
  ).toEqual({ "acme/a": [1, 1], b: [1, 0], "acme/c": [1, 0], mine: [1, 0], lines: [1, 1] });
});

it("scores the other episodes when one is broken, and says so", () => {
  const {
    status,
    stderr,
    json: report,
  } = scoreFolder({ "a.json": valid(), "b.json": { initial_state: {}, dialogue: [1] } });
  expect(stderr).toMatch(/b\.json breaks the episode schema at \/dialogue\/0/);
  expect([status, report.episodes.length]).toEqual([2, 1]);
});

it.each([
  [["missing.json"], "missing.json does not exist"],
  [["list.json"], "is not an episode"],
  [["empty"], "No UAV episode was found in empty"],
  [["chat.json"], "α³ scores flights only"],
  [["list.json", "--token-budget", "0"], "whole number from 1"],
])("refuses %j", (args, message) => {
  const chat = anEpisode((episode) => (episode.initial_state.domain = "operations"));
  const result = score({ "list.json": [], "empty/notes.txt": "", "chat.json": chat }, ...args);
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
