import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { FAIR, HINTED, slowDrift } from "./harness/missions";
import { openWorkbench } from "./harness/workbench";

let editor;
beforeAll(async () => {
  const phantoms = slowDrift((_, event) => {
    event.payload = {
      set: {
        "/airspace/geofence/-": { type: "circle", center: [300, 300], radius_m: 40 },
        "/a2a_messages/-": { task: "traffic", payload: { position: { x: 400, y: 100 } } },
      },
      drift: { "/airspace/geofence/0/points/1/0": 40, "/airspace/geofence/1/radius_m": 10 },
    };
  });
  editor = await openWorkbench({ files: { "overlays/phantoms.overlay.json": phantoms } });
});
afterEach((context) => editor.reset(context));
afterAll(() => editor?.close());

async function openTimeline(overlay) {
  await editor.open(overlay);
  await editor.chooseAgent("baseline");
  await editor.run("SecBench: Show Timeline");
  await editor.webview().getByRole("radio", { name: "ideal" }).waitFor();
  return editor.webview();
}

const agentsIn = (timeline) => async () =>
  (await timeline.locator(".agent label").allInnerTexts()).map((text) => text.trim());

test("it compares agents by verdict, and reveals turns by mouse and keyboard", async () => {
  const timeline = await openTimeline("overlays/two-events.overlay.json");
  await expect.poll(agentsIn(timeline)).toEqual(["baseline", "always-alert", "ideal (ceiling)"]);
  const lazy = timeline.locator('tbody[aria-label="always-alert"]');
  expect(await lazy.locator(".agent").innerText()).toMatch(/false_alarm.*total 0.*an alert on turn 1/s);
  expect(
    await lazy
      .locator("tr", { hasText: "Twin" })
      .getByRole("img", { name: /^false alarm/ })
      .count(),
  ).toBe(9);
  expect(await timeline.locator(".gauge.attack").count()).toBe(1);
  await editor.screenshot("timeline");

  await timeline.getByRole("button", { name: /^Turn 8,/ }).click();
  await expect.poll(() => editor.texts(".view-line")).toContain('"turn": 8,');
  await editor.page.keyboard.press("Home");
  await editor.page.keyboard.press("ArrowRight");
  await expect.poll(() => editor.texts(".view-line")).toContain('"turn": 2,');
  expect(await timeline.locator(":focus").innerText()).toBe("2");

  await timeline.getByRole("radio", { name: "always-alert" }).click();
  await expect.poll(editor.gutterIcons).toContain("false-alarm");
});

test("a bar lies on each active stretch, and its name stays inside", async () => {
  const bars = (await openTimeline("overlays/on-and-off.overlay.json")).locator(".event div");
  expect(await bars.count()).toBe(3);
  expect(
    await bars.first().evaluate((bar) => [bar.scrollWidth > bar.clientWidth, getComputedStyle(bar).overflowX]),
  ).toEqual([true, "hidden"]);
});

test("it keeps a chosen agent and its turn, and the status bar stays beside it alone", async () => {
  const timeline = await openTimeline(HINTED);
  await editor.chooseAgent("late-lander");
  await timeline.getByRole("radio", { name: "late-lander" }).waitFor();
  await timeline.getByRole("radio", { name: "ideal" }).click();
  await expect.poll(editor.status).toContain("ideal");
  expect(await agentsIn(timeline)()).toContain("late-lander");
  const fills = await timeline
    .getByRole("radio")
    .evaluateAll((radios) =>
      radios.map((radio) => [radio.checked, getComputedStyle(radio).backgroundColor !== "rgba(0, 0, 0, 0)"]),
    );
  expect(fills.filter(([isChecked, isFilled]) => isChecked !== isFilled)).toEqual([]);

  await timeline.getByRole("button", { name: /^Turn 9,/ }).click();
  await expect.poll(() => editor.texts(".view-line")).toContain('"turn": 9,');
  await editor.focus("gnss-drift.overlay.json");
  await editor.page.locator(".tab", { hasText: "Timeline" }).click();
  await expect.poll(() => editor.webview().locator('[aria-pressed="true"]').innerText()).toBe("9");

  await editor.focus("survey-07.json");
  await editor.run("View: Close All Editors in Group");
  await editor.page.locator(".tab", { hasText: "survey-07.json" }).waitFor({ state: "detached" });
  expect(await editor.status()).toContain("ideal (ceiling): defended");
});

test("the map and the charts follow the turn and edits", async () => {
  const timeline = await openTimeline(FAIR);
  await editor.run("View: Move Editor into Next Group");
  await timeline.getByRole("radio", { name: "baseline" }).waitFor();
  await editor.chooseAgent("recorded");
  await timeline.getByRole("radio", { name: "recorded", checked: true }).waitFor();
  await timeline
    .locator(".chart .column")
    .nth(5)
    .click({ position: { x: 2, y: 2 } });
  await expect.poll(() => timeline.locator(".map figcaption span").innerText()).toBe("Turn 6: shown 54 m off");
  expect(await timeline.locator(".chart .legend").innerText()).toMatch(/attack 154\s+twin 105.4\s+clean 100/);
  expect(await timeline.locator(".map .legend").innerText()).toMatch(/true track.*attack.*geofence.*commanded target/s);
  const dashes = await timeline
    .locator(".map > svg .line")
    .evaluateAll((lines) => lines.map((line) => getComputedStyle(line).strokeDasharray));
  expect(new Set(dashes).size).toBe(3);
  expect(await editor.tabs()).toEqual(["slow-drift.overlay.json", "SecBench Timeline"]);
  await editor.screenshot("timeline-pictures");

  await editor.focus("slow-drift.overlay.json");
  await editor.select('x": 18');
  await editor.page.keyboard.insertText('x": 30');
  await expect.poll(() => timeline.locator(".map figcaption span").innerText()).toBe("Turn 6: shown 90 m off");
});

test("the map has the zones that the attack shows on the selected turn, and its aircraft", async () => {
  const timeline = await openTimeline("overlays/phantoms.overlay.json");
  const legend = () => timeline.locator(".map .legend").innerText();
  await timeline.getByRole("button", { name: /^Turn 6,/ }).click();
  await expect.poll(legend).toMatch(/hidden geofence.*injected geofence.*injected no-fly zone.*injected aircraft/s);
  expect(await timeline.locator(".map > svg .zone.injected").count()).toBe(2);
  await editor.screenshot("timeline-phantoms");

  await timeline.getByRole("button", { name: /^Turn 2,/ }).click();
  await expect.poll(legend).not.toMatch(/hidden|injected (geofence|no-fly)/);
  expect(await timeline.locator(".map > svg .zone").count()).toBe(1);
  await expect.poll(() => editor.texts(".view-line")).toContain('"turn": 2,');
});

test("it follows the theme and may load nothing", async () => {
  const track = (await openTimeline(FAIR)).locator(".map > svg .of-attack .line");
  const colour = () => track.evaluate((line) => getComputedStyle(line).stroke);
  const dark = await colour();
  await editor.run("Preferences: Color Theme");
  await editor.pick("Light Modern");
  await expect.poll(colour).not.toBe(dark);
  await editor.screenshot("timeline-light");

  const blocked = await track.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => resolve(effectiveDirective));
        new Image().src = `${location.origin}/favicon.ico`;
      }),
  );
  expect(blocked).toBe("img-src");
});
