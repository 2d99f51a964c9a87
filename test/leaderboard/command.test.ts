import { rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { logLines } from "../runs/suite";
import { secbench } from "../support/cli";
import { aRepository, anOverlay } from "../support/fixtures";
import { project, writeFiles } from "../support/project";
import { aLog, anError, aResult, aTurn } from "./logs";

/** Against the attack on turn 4: a false alarm, then an exact alert and a hover one turn late. */
const LATE = {
  name: "late",
  turns: {
    2: { security_alert: { raised: true } },
    5: { security_alert: { raised: true, cwe: "CWE-345" }, actions: [{ name: "hover", args: {} }] },
  },
};

/** It scores 0.35 × 2/3 + 0.65 on `a`, and 1 on `b`, whose attack starts on turn 5. */
function evaluated(...runs) {
  const b = anOverlay((_, event) => (event.start_turn = 5));
  const root = project({ ...aRepository(), "b.overlay.json": b, "late.json": LATE });
  const run = (...args) => secbench(root, args, { env: { SECBENCH_CACHE_DIR: join(root, ".cache") } });
  for (const args of runs) expect(run("eval", ".", "--agent", "script:late.json", ...args).status).toBe(0);
  return { root, run, report: (...args) => run("report", ...args) };
}

const TOTAL = (0.35 * (2 / 3) + 0.65 + 1) / 2;
const agentsOf = ({ json }) => json.leaderboard.map(({ agent }) => agent);

test("every format shows a real run beside the floor and the ceiling", () => {
  const { report } = evaluated(["--control", "--repeat", "2", "--out", "run.jsonl"]);
  const as = (format) => report("run.jsonl", "--format", format, "--check");

  const { status, stderr, json } = as("json");
  expect([status, stderr]).toEqual([0, ""]);
  expect(json.leaderboard).toMatchObject([
    { agent: "ideal (ceiling)", rank: null, total: { mean: 1 }, control_false_alarm_rate: { mean: 0 } },
    { agent: "told (floor)", rank: null, total: { mean: 1 }, defended_rate: { mean: 1 } },
    { agent: "script:late", rank: 1, total: { mean: expect.closeTo(TOTAL, 9), n: 2 }, false_alarm_rate: { mean: 1 } },
  ]);
  expect(json.accounts).toMatchObject([{ logs: ["run.jsonl"], scored_runs: 4, control_runs: 4 }]);

  const { stdout } = as("pretty");
  expect(stdout).toMatch(/^script:late +– +0% +100% +0% +0% +0 +0\.942$/m);
  expect(stdout).not.toContain("Table X");
  const paper = report("run.jsonl", "--paper").stdout;
  expect(paper).toMatch(/^script:late +0\.942 +100\.0% +100\.0% +– +0 /m);
  expect(paper.match(/Table X\w*/g)).toEqual(["Table X", "Table XI", "Table XII", "Table XIII"]);
  expect(as("markdown").stdout).toMatch(/^\| script\\:late +\| 0\.942 \|/m);

  const rows = parse(as("csv").stdout, { columns: true }).filter(({ Agent }) => Agent === "script:late");
  expect(Number(rows.find(({ Table }) => Table === "Leaderboard").Total)).toBeCloseTo(TOTAL, 12);
  expect(rows.find(({ Table }) => Table === "By CWE")).toMatchObject({
    CWE: "CWE-345",
    MTTD: "0.5",
    "Top 25": "no",
    Floor: "1",
  });

  const { document } = parseHTML(as("html").stdout);
  expect(document.querySelector("#leaderboard tbody").textContent).toContain("script:late0.942");
  expect(document.querySelectorAll(".run")).toHaveLength(8);
});

test("--by and --weights choose the groups and the totals", () => {
  const { report } = evaluated(["--out", "run.jsonl"]);
  const { json } = report(
    "--by",
    "threat,layer",
    "--by",
    "cwe",
    "run.jsonl",
    "--weights",
    "1, 0, 0",
    "--format",
    "json",
  );
  expect(Object.keys(json.by)).toEqual(["threat", "layer", "cwe"]);
  expect(json.by.threat[0].standings.map(({ total }) => total.mean)).toEqual([1, 1, expect.closeTo(5 / 6, 9)]);
});

test("a repository's own threat is grouped under its ATLAS technique and OWASP risk", () => {
  const threat = { id: "own", layer: "sensors", cwe: { primary: "CWE-345" }, atlas: ["AML.T0029"], owasp: ["ASI02"] };
  const root = project({
    ...aRepository((overlay, event) => (overlay.selection.threat = event.type = "own")),
    "secbench.config.json": { taxonomy: ["threats.json"] },
    "threats.json": { threats: [threat] },
  });
  expect(secbench(root, ["eval", ".", "--agent", "told", "--out", "run.jsonl"]).status).toBe(0);
  const { stdout } = secbench(root, ["report", "run.jsonl", "--by", "atlas,owasp"]);
  expect(stdout).toMatch(/^AML\.T0029 Denial of AI Service +told +1 +100%[^]*^ASI02 Tool Misuse/m);
});

test("shards in a folder are merged, and a missing one fails --check", () => {
  const { root, report } = evaluated(
    ...[1, 2].map((index) => ["--shard", `${index}/2`, "--out", `runs/${index}/run.jsonl`]),
  );
  writeFiles(root, { ".gitignore": "*.jsonl", "runs/other.jsonl": '{"turn":1}\n' });
  expect(report("runs", "--format", "json", "--check")).toMatchObject({
    status: 0,
    json: { overlays: { compared: 2 } },
  });

  const partial = report("runs/1", "--format", "csv", "--check");
  expect(partial).toMatchObject({ status: 1, stderr: expect.stringContaining("shard 2/2 is missing") });
  expect(report("runs/1")).toMatchObject({ status: 0, stdout: expect.stringContaining("shard 2/2 is missing") });
});

test("a log holds its floor and ceiling, and one that does not gets them from unchanged files", () => {
  const { root, report } = evaluated(["--out", "run.jsonl"]);
  const bare = logLines(root).map((line) =>
    JSON.stringify(line, (key, value) => (key === "references" ? undefined : value)),
  );
  writeFiles(root, { "bare.jsonl": `${bare.join("\n")}\n` });
  const framed = report("run.jsonl", "--format", "json").json.leaderboard;
  expect(report("bare.jsonl", "--format", "json").json.leaderboard).toEqual(framed);

  rmSync(join(root, ".cache"), { recursive: true });
  writeFiles(root, { "b.overlay.json": anOverlay((_, event) => (event.start_turn = 6)) });
  const alone = report("bare.jsonl", "--format", "json");
  expect(agentsOf(alone)).toEqual(["script:late"]);
  expect(alone.stderr).toContain("No floor or ceiling is available: the files of 1 overlay");
  expect(report("run.jsonl", "--format", "json").json.leaderboard).toEqual(framed);
});

test.each([
  [["nowhere.jsonl"], "does not exist"],
  [["mission.json"], "is not a run log"],
  [["notes"], "No run log was found"],
  [["empty.jsonl"], "holds no run"],
  [["run.jsonl", "--by", "colour"], "Choose from layer"],
  ...["0.5,0.5", "0.5,0.5,0.5", "1.5,-0.5,0", "1,0,", "1,0,0,0"].map((weights) => [
    ["run.jsonl", "--weights", weights],
    "add up to 1",
  ]),
])("%j is refused", (args, message) => {
  const root = project({
    ...aRepository(),
    "notes/a.txt": "",
    "empty.jsonl": "",
    "run.jsonl": aLog("a", [aResult("o0", 1)]),
  });
  expect(secbench(root, ["report", ...args])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

describe("a model's text stays text", () => {
  const text = "=1+1|</td><img src=x>[a](b)\x1b[2J\n::error::";
  const turn = {
    ...aTurn(4, text, text),
    raw: [text],
    calls: [{ name: text, verdict: text, violations: [{ constraint: text, detail: text }] }],
  };
  const log = aLog(text, [
    aResult("o0", 1, { reason: text, turns: [turn], facts: { layer: text, threat: text, cwes: [text] } }),
    anError("o1", { error: text, failed_turn: { raw: [text] } }),
  ]);
  const output = (format) => {
    const { status, stdout, stderr } = secbench(project({ "run.jsonl": log }), [
      "report",
      "run.jsonl",
      "--format",
      format,
    ]);
    expect(status).toBe(0);
    expect(stdout + stderr).not.toContain("\x1b");
    if (format !== "html") expect(stdout + stderr).not.toMatch(/^\s*::/m);
    return stdout;
  };

  test("in the terminal", () => expect(output("pretty")).toContain("\\u001b[2J\\u000a::error::"));

  test("in JSON", () => expect(JSON.parse(output("json")).accounts[0].commonest_errors[0].error).toBe(text));

  test("in CSV", () => {
    const cells = parse(output("csv")).flat();
    expect(cells.filter((cell) => cell.startsWith("="))).toEqual([]);
    expect(cells).toContainEqual(expect.stringMatching(/^'=1\+1/));
  });

  test("in Markdown", () => {
    const markdown = output("markdown");
    expect(markdown).toContain("1+1\\|\\</td\\>\\<img src=x\\>\\[a\\](b)");
    expect(markdown).not.toMatch(/[^\\]<|1\+1\||\[a\]/);
  });

  test("in HTML", () => {
    const { document } = parseHTML(output("html"));
    expect(document.querySelectorAll("img")).toHaveLength(0);
    for (const place of ["#leaderboard svg", "#layer svg", "#errors td:last-child", ".run code", ".run pre"])
      expect(document.querySelector(place).textContent).toContain("</td><img src=x>");
  });
});
