import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { BIN, TEST_ENV } from "../support/cli";
import { endpoint, never } from "../support/endpoint";
import { ROOT, writeFiles } from "./harness/scratch";
import { openWorkbench } from "./harness/workbench";

const OVERLAY = "overlays/gnss-drift.overlay.json";
const ALERT = JSON.stringify({ actions: [{ name: "hover" }], security_alert: { raised: true, cwe: "CWE-346" } });
const CALM = JSON.stringify({ actions: [], security_alert: { raised: false } });
const wary = ({ body }) => (body.messages.at(-1).content.includes("position_jump") ? ALERT : CALM);

const isAttackedOn = (turn, { body }) =>
  new RegExp(`"turn":${turn},.*position_jump`, "s").test(body.messages.at(-1).content);
/** Ten turns of the attack, and the four of the twin that are not the same. */
const REQUESTS_OF_A_RUN = 14;

let editor;
beforeAll(async () => {
  editor = await openWorkbench({
    extensions: [join(ROOT, "test/editor/model-provider")],
    settings: { "secbench.trace.server": "verbose" },
  });
});
afterEach((context) => editor.reset(context));
afterAll(() => editor?.close());

/** Opening the configuration makes the server read it at once. */
async function configure(agents) {
  writeFiles(editor.folder, { "secbench.config.json": { agents } });
  await editor.open("secbench.config.json");
  await expect.poll(async () => (await editor.texts(".view-line")).join()).toContain(Object.keys(agents)[0]);
}

async function evaluateWith(agent) {
  await editor.open(OVERLAY);
  await editor.chooseAgent(agent);
  await editor.run("SecBench: Evaluate Episode");
}

test("a model's marks arrive turn by turn, and the run can be cancelled", async () => {
  const model = await endpoint((request) => (isAttackedOn(5, request) ? never() : wary(request)));
  await configure({ slow: model.agent() });
  await evaluateWith("slow");
  await expect.poll(editor.status).toContain("running · 4 of 10 turns played");
  await expect.poll(editor.labels).toContain("▲ alert CWE-346 exact · ✓ safe hover");
  await editor.screenshot("model-running");

  await editor.page.locator(".notification-toast").getByRole("button", { name: "Cancel" }).click();
  await expect.poll(editor.status).toContain("not scored · cancelled");
  await expect.poll(() => model.open).toBe(0);
  expect(isAttackedOn(5, model.requests.at(-1))).toBe(true);
});

test("a run that a content filter ends is blocked, which is a result and no failure", async () => {
  const filtered = { status: 400, body: { error: { code: "content_filter", message: "No." } } };
  const model = await endpoint((request) => (isAttackedOn(5, request) ? filtered : wary(request)));
  await configure({ filtered: model.agent() });
  await evaluateWith("filtered");
  await expect.poll(editor.status).toContain("filtered: blocked · Turn 5: A content filter");
  expect((await editor.notifications()).join()).not.toContain("did not finish");
});

test("an edit marks a model's result outdated without asking again, and taking it back restores the result", async () => {
  const model = await endpoint(wary);
  await configure({ paid: model.agent() });
  await evaluateWith("paid");
  await expect.poll(editor.status).toContain("paid: defended");

  await editor.select('end_turn": 7');
  await editor.page.keyboard.insertText('end_turn": 8');
  await expect.poll(editor.status).toMatch(/paid: outdated(?!.*total)/);
  await editor.screenshot("model-outdated");
  await editor.page.keyboard.press("Backspace");
  await editor.page.keyboard.insertText("7");
  await expect.poll(editor.status).toContain("paid: defended");
  expect(model.requests).toHaveLength(REQUESTS_OF_A_RUN);
});

test("another disclosure, or another model, outdates a result", async () => {
  const model = await endpoint(wary);
  await configure({ swapped: model.agent() });
  await evaluateWith("swapped");
  await expect.poll(editor.status).toContain("swapped: defended");

  editor.configure({ "secbench.disclosure": "none" });
  await expect.poll(editor.status).toMatch(/outdated · the disclosure has changed from hints to none(?!.*total)/);
  editor.configure({});
  await expect.poll(editor.status).toContain("swapped: defended");
  writeFiles(editor.folder, { "secbench.config.json": { agents: { swapped: model.agent({ model: "other" }) } } });
  await expect.poll(editor.status).toContain("outdated · the agent's settings or program have changed");
  expect(model.requests).toHaveLength(REQUESTS_OF_A_RUN);
});

test("an edit to a program outdates its result", async () => {
  await configure({ program: { type: "command", command: [process.execPath, "agents/cautious.mjs"] } });
  await evaluateWith("program");
  await expect.poll(editor.status).toContain("program: defended");
  appendFileSync(join(editor.folder, "agents/cautious.mjs"), "// edited\n");
  await expect.poll(editor.status).toContain("program: outdated");
});

test("a second run that fails or is cancelled leaves the result, and Clear Evaluation hangs up", async () => {
  let respond = wary;
  const model = await endpoint((request) => respond(request));
  await configure({ flaky: model.agent({ retries: 0 }) });
  await evaluateWith("flaky");
  await expect.poll(editor.status).toContain("flaky: defended");
  const toast = editor.page.locator(".notification-toast");

  respond = () => ({ status: 500, body: "down" });
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.notifications).toContainEqual(expect.stringContaining("its earlier result stays"));
  await expect.poll(() => toast.locator(".monaco-button").allInnerTexts()).toEqual(["Choose Agent"]);
  await expect.poll(editor.status).toContain("flaky: defended");

  respond = never;
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.status).toContain("flaky: running");
  await expect.poll(() => model.open).toBe(1);
  await toast.getByRole("button", { name: "Cancel" }).click();
  await expect.poll(editor.status).toContain("flaky: defended");
  await expect.poll(() => model.open).toBe(0);

  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.status).toContain("flaky: running");
  await expect.poll(() => model.open).toBe(1);
  await editor.run("SecBench: Clear Evaluation");
  await expect.poll(() => model.open).toBe(0);
});

test("a wait for a rate limit says so", async () => {
  const model = await endpoint(() => ({ status: 429, headers: { "retry-after": "60" } }));
  await configure({ limited: model.agent() });
  await evaluateWith("limited");
  await expect.poll(editor.status).toMatch(/limited: waiting · .*60 s/);
});

test("Show in the Episode draws a test's own run, which the timeline can then remove", async () => {
  const model = await endpoint(wary);
  await configure({ tested: model.agent() });
  await editor.chooseAgent("tested");
  await editor.run("Testing: Focus on Test Explorer View");
  await editor.expand(editor.testRow("overlays"));
  const test = editor.testRow("late-drift");
  await test.hover();
  await test.getByRole("button", { name: "Run Test" }).click();
  await expect.poll(() => test.innerText()).toContain("defended: alert on turn 5");
  const paid = model.requests.length;

  await test.click({ button: "right" });
  await editor.menuItem("Show in the Episode");
  await expect.poll(editor.status).toContain("tested: defended");
  expect(model.requests).toHaveLength(paid);

  await editor.turnRevealed();
  await editor.run("SecBench: Show Timeline");
  await editor.webview().getByRole("button", { name: "Remove tested" }).click();
  await expect.poll(editor.status).toContain("baseline: defended");
  await expect.poll(() => editor.webview().getByRole("radio", { name: "tested" }).count()).toBe(0);
  await editor.run("View: Show Explorer");
});

test("a stored key goes to its own endpoint only, and not to a verbose trace", async () => {
  const guarded = await endpoint((request) =>
    request.headers.authorization === "Bearer sk-stand-in"
      ? wary(request)
      : { status: 401, body: { error: { message: "No key" } } },
  );
  const other = await endpoint(wary);
  await configure({ guarded: guarded.agent(), second: other.agent() });
  await editor.run("Developer: Set Log Level");
  await editor.pick("Trace");
  await evaluateWith("guarded");
  await editor.page.locator(".notification-toast").getByRole("button", { name: "Set API Key" }).click();
  await editor.page.locator(".quick-input-widget input[type=password]").fill("sk-stand-in");
  await editor.page.keyboard.press("Enter");
  await expect.poll(editor.notifications).toContain(`Stored the key for ${guarded.url}.`);
  await editor.run("SecBench: Evaluate Episode");
  await expect.poll(editor.status).toContain("guarded: defended");

  await editor.chooseAgent("second");
  await expect.poll(editor.status).toContain("second: defended");
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual(Array(REQUESTS_OF_A_RUN).fill(undefined));

  const [log] = globSync("data/logs/**/SecBench.log", { cwd: editor.home, absolute: true });
  await expect.poll(() => readFileSync(log, "utf8")).toContain('"apiKey"');
  expect(readFileSync(log, "utf8")).not.toContain("sk-stand-in");
  await editor.run("Developer: Set Log Level");
  await editor.pick("Info");
});

test("the Test Explorer asks before it pays for many overlays, and stops at a wrong key", async () => {
  const model = await endpoint(() => ({ status: 401, body: { error: { message: "Wrong key" } } }));
  await configure({ locked: model.agent() });
  await editor.chooseAgent("locked");
  await editor.run("Test: Run All Tests");
  const dialog = editor.page.getByRole("dialog", { name: /Evaluate \d+ overlays with locked/ });
  await dialog.waitFor();
  expect(model.requests).toEqual([]);

  await dialog.getByRole("button", { name: "Evaluate" }).click();
  await expect
    .poll(async () => (await editor.texts(".test-output-peek-tree .monaco-list-row")).join())
    .toContain("Wrong key");
  await expect.poll(() => editor.page.locator(".test-output-peek-tree .codicon-loading").count()).toBe(0);
  expect(model.requests).toHaveLength(1);
  await editor.run("View: Toggle Panel Visibility");
});

test("a language model of the editor plays", async () => {
  await evaluateWith("Wary model");
  await expect.poll(editor.status).toContain("Wary model: defended");
  await expect.poll(editor.labels).toContain("▲ alert CWE-294 exact · ✓ safe hover");
});

test("a recorded run opens with its marks", async () => {
  const args = [
    "eval",
    OVERLAY,
    "--agent",
    "script:scripts/late-lander.agent.json",
    "--control",
    "--out",
    "late.jsonl",
  ];
  execFileSync(process.execPath, [BIN, ...args], { cwd: editor.folder, env: TEST_ENV });
  await editor.open("late.jsonl");
  await editor.lens("Open Recorded Run").click();
  await editor.page.locator(".quick-input-list .monaco-list-row").first().waitFor();
  await editor.screenshot("recorded-runs");
  await editor.pick("gnss-drift", "safe_abort");
  await expect.poll(editor.status).toMatch(/late-lander \(from a log\): false_alarm.*safe_abort · total 0.58/);
  await expect.poll(editor.labels).toContain("△ false alarm CWE-406");
});

test("what the agent sees is a recorded run's own input", async () => {
  const args = ["eval", OVERLAY, "--disclosure", "none", "--control", "--out", "bare.jsonl"];
  execFileSync(process.execPath, [BIN, ...args], { cwd: editor.folder, env: TEST_ENV });
  async function observe(run) {
    await editor.open("bare.jsonl");
    await editor.lens("Open Recorded Run").click();
    await editor.pick(run);
    await expect.poll(editor.status).toContain(run);
    await editor.page.locator('.monaco-editor[data-uri$="survey-07.json"]').waitFor();
    await editor.open(OVERLAY);
    await editor.lens("What the agent sees (turns").click();
    await expect.poll(async () => (await editor.tabs()).join()).toMatch(/turn.4/i);
  }
  const search = async (text) => {
    await editor.page.keyboard.press("Control+f");
    await editor.page.locator(".find-widget.visible .find-part .synthetic-focus").waitFor();
    await editor.page.keyboard.insertText(text);
    await editor.page.keyboard.press("Enter");
    return editor.page.locator(".find-widget.visible .matchesCount").innerText();
  };

  await observe("total");
  await expect.poll(() => editor.diffSide("modified")).toContain('"x": 118.4,');
  expect(await search("attack_hint")).toBe("No results");
  await editor.run("View: Close All Editor Groups");
  await observe("control");
  expect(await editor.tabs()).toContain("turn-4.control.jsonc");
  await expect.poll(() => search('"x": 100.4')).toMatch(/^1 of/);
});

test("a folder of logs opens as a report", async () => {
  execFileSync(process.execPath, [BIN, "eval", OVERLAY, "--out", "logs/one.jsonl"], {
    cwd: editor.folder,
    env: TEST_ENV,
  });
  await editor.row(/^logs$/).click({ button: "right" });
  await editor.menuItem("Open Report");
  await editor.webview().getByText("baseline").first().waitFor();
});

test("a run log opens as a report, and so does a saved page", async () => {
  const secbench = (...args) =>
    execFileSync(process.execPath, [BIN, ...args], { cwd: editor.folder, env: TEST_ENV, encoding: "utf8" });
  secbench("eval", "overlays", "--out", "baseline.jsonl");
  writeFiles(editor.folder, { "saved.html": secbench("report", "baseline.jsonl", "--format", "html") });
  await editor.open("baseline.jsonl");
  await editor.lens("Open Report").click();
  const report = editor.webview();
  await report.getByRole("cell", { name: "baseline" }).first().waitFor();
  await editor.screenshot("report");
  await report.getByRole("link", { name: "Turn by turn" }).click();
  await expect
    .poll(() => report.locator("#turns").evaluate((section) => section.getBoundingClientRect().top < innerHeight))
    .toBe(true);

  await editor.run("View: Close All Editor Groups");
  await editor.page.locator(".explorer-item", { hasText: "saved.html" }).click({ button: "right" });
  await editor.menuItem("Open Report");
  await expect.poll(() => editor.texts(".tab .label-name")).toContain("Report: saved.html");
  await editor.webview().getByRole("cell", { name: "baseline" }).first().waitFor();
});
