import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { secbench } from "../support/cli";
import { anEpisode } from "../support/fixtures";
import { json, project } from "../support/project";

const entry = (id, ...threats) => ({
  "Scenario ID": id,
  "Expected Threats": threats.map(([text, article]) => ({ Threat: text, "RED Article": article })),
});
const JAMMING = ["Jamming cuts the control link", "(d)"];
const THEFT = ["Stock data is read in transit", "(e)"];
const FRAUD = ["Forged orders move goods away", "(f)"];
const TRUTH = ["a", "b", "c", "d"].map((id) => entry(id, JAMMING, THEFT, FRAUD));
const ANSWERS = [
  entry("d"),
  entry("c", ["Birds", "(d)"], FRAUD),
  entry("b", JAMMING, [THEFT[0], "(d)"]),
  entry("a", THEFT, JAMMING),
  entry("elsewhere", THEFT, JAMMING),
];

describe("red scenarios", () => {
  it("builds 66 combinations under 14 attack vectors", () => {
    const scenarios = secbench(project(), ["red", "scenarios"]).json;
    const distinct = (...keys) => new Set(scenarios.map((each) => keys.map((key) => each[key]).join())).size;
    expect(distinct("UAV Role", "Interacting OT Component", "Communication Protocol", "Data Flow/Function")).toBe(66);
    expect(distinct("Cybersecurity Origin/Attack Vector")).toBe(14);
    expect([scenarios.length, distinct("Scenario ID"), distinct("Scenario Description")]).toEqual([924, 924, 924]);
  });

  it("writes a file, and never replaces one that was annotated since", () => {
    const root = project({ "annotated.json": TRUTH });
    const write = (out) => secbench(root, ["red", "scenarios", "--out", out]);
    expect([write("new/all.json").status, write("new/all.json").status]).toEqual([0, 0]);
    expect(JSON.parse(readFileSync(join(root, "new/all.json"), "utf8"))).toHaveLength(924);
    expect(write("annotated.json")).toMatchObject({ status: 2, stderr: expect.stringContaining("already there") });
    expect(readFileSync(join(root, "annotated.json"), "utf8")).toBe(json(TRUTH));
  });
});

describe("red score", () => {
  const score = (answers, truth, ...args) =>
    secbench(project({ "answers.json": answers, "truth.json": truth }), [
      "red",
      "score",
      "answers.json",
      "--truth",
      "truth.json",
      ...args,
    ]);

  it("joins by id, and gives both rules, the floor and each article", () => {
    const saved = `\uFEFF// mine\r\n${json(TRUTH).replace(/\n]\n$/, ",]")}`;
    expect(score(ANSWERS, saved, "--format", "json").json.results).toMatchObject([
      {
        file: "answers.json",
        perfect: 2,
        partial: 1,
        none: 1,
        with_article: { perfect: 1, partial: 2, none: 1 },
        floor: { perfect: 0, partial: 4, none: 0 },
        articles: {
          d: { expected: 4, predicted: 4, matched: 2, matched_with_article: 2 },
          e: { expected: 4, predicted: 1, matched: 2, matched_with_article: 1 },
          f: { expected: 4, predicted: 1, matched: 1, matched_with_article: 1 },
        },
        empty: 1,
        without_truth: 1,
      },
    ]);
  });

  it("shows the same to people, with what was left out", () => {
    const { stdout, status } = score(ANSWERS, TRUTH);
    expect(stdout).toMatch(/answers\.json +4 +2 +1 +1 +50% +75%\nFloor: stock phrases +4 +0 +4 +0 +0% +100%/);
    expect(stdout).toMatch(/answers\.json +4 +1 +2 +1 +25% +75%/);
    expect(stdout).toMatch(/\(f\) fraud +4 +1 +1 +1 +25%/);
    expect(stdout).toContain("the ground truth lacks 1 scenario");
    expect(status).toBe(0);
  });

  it("warns when the two files are swapped", () => {
    expect(score(TRUTH, ANSWERS).stdout).toContain("more than 2 threats in 3 answers");
  });

  it.each([
    ["an episode as answers", anEpisode(), TRUTH, "answers.json is not a file of answers: line 1"],
    ["scenarios as answers", [entry("a")], TRUTH, "answers.json is not a file of answers: no scenario has"],
    ["an empty file", "", TRUTH, "answers.json is not"],
    ["scenarios as the truth", ANSWERS, [entry("a")], "truth.json is not a ground truth: no scenario has"],
    ["a truth that is cut short", ANSWERS, json(TRUTH).slice(0, 200), "truth.json is not a ground truth: line"],
    ["a threat without text", ANSWERS, [entry("a", [7, "(d)"])], "Threat must be"],
    ["a scenario twice", [ANSWERS[1], ANSWERS[1]], TRUTH, 'has the scenario "c" twice'],
    ["answers to other scenarios", [ANSWERS[4]], TRUTH, "answers none of the scenarios in truth.json"],
  ])("refuses %s", (_, answers, truth, message) => {
    expect(score(answers, truth)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  it("names a file that is missing", () => {
    const { status, stderr } = secbench(project({ "truth.json": TRUTH }), [
      "red",
      "score",
      "gone.json",
      "--truth",
      "truth.json",
    ]);
    expect([status, stderr]).toEqual([2, "secbench: gone.json does not exist.\n"]);
  });
});
