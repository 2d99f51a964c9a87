import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startCodeServer } from "./code-server";
import { writeMissions } from "./missions";
import { ROOT, scratchFolder, writeFiles } from "./scratch";

const { name, version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
export const VSIX = join(ROOT, `${name}-${version}.vsix`);

/** The palette offers the command only while there is an evaluation, and nothing need show that there is one. */
const CLEAR = { key: "ctrl+alt+f9", command: "secbench.clear" };

/** The editor draws spaces as no-break spaces. */
const plain = (text) => text.replaceAll("\u00a0", " ").replaceAll("\u200b", "").trim();

function luminance(colour) {
  const [red, green, blue] = colour
    .match(/[\d.]+/g)
    .map((part) => (part <= 10 ? part / 255 / 12.92 : ((part / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Installs the packaged extension, opens a scratch workspace, and returns what a user can do and see there. */
export async function openWorkbench({
  missions = true,
  files = {},
  workspace = undefined,
  extensions = [],
  ...options
} = {}) {
  const home = scratchFolder();
  const folder = join(home, "missions");
  if (missions) writeMissions(folder);
  // The editor's watcher can miss a file in a folder that was made a moment ago.
  writeFiles(folder, { ".vscode/settings.json": {}, ...files });
  const server = await startCodeServer(home, { install: [VSIX], keybindings: [CLEAR], ...options });
  const { page } = server;
  const payload = JSON.stringify(extensions.map((path) => ["extensionDevelopmentPath", server.remote(path)]));
  await server.visit({ ...(workspace ? { workspace: join(folder, workspace) } : { folder }), payload });
  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor({ timeout: 180_000 });

  const texts = async (selector) => (await page.locator(selector).allInnerTexts()).map(plain);
  const input = page.locator(".quick-input-widget input[type=text]");
  const choice = (text) => page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();

  /** For a list that does not fill again when an extension, a file or a finding turns up late. */
  async function reopening(key, use) {
    for (let attempt = 1; ; attempt++) {
      await page.keyboard.press(key);
      try {
        return await use({ timeout: 3000 * attempt });
      } catch (error) {
        if (attempt === 6) throw error;
        await page.keyboard.press("Escape");
      }
    }
  }

  const quickAccess = (query, label) =>
    reopening("F1", async (soon) => {
      await input.fill(query, soon);
      await choice(label).waitFor(soon);
      await choice(label).click();
    });

  const run = (title) => quickAccess(`>${title}`, title);
  const row = (text, view = ".sidebar") => page.locator(`${view} .monaco-list-row`, { hasText: text }).first();
  const lens = (title) => page.locator(".codelens-decoration a", { hasText: title }).first();
  const screenshot = (title) => page.screenshot({ path: join(ROOT, "test-results", `${title}.png`) });

  return {
    page,
    home,
    folder,
    texts,
    pauseServer: server.pauseServer,
    run,
    async open(path) {
      const file = path.split("/").at(-1);
      await quickAccess(path, file);
      await page.locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="${file}"]`).waitFor();
      await page.keyboard.press("Control+Home");
    },
    async focus(file) {
      await page.locator(".tab", { hasText: file }).click();
      await page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
    },
    async pick(query, label = query) {
      await choice("").waitFor();
      await input.fill(query);
      await choice(label).click();
    },
    /** The extension filters this list itself, and takes a click on the old list for that row of the new one. */
    async pickThreat(query, label = query) {
      await choice("CWE-").waitFor();
      const count = page.locator(".quick-input-visible-count");
      const all = await count.textContent();
      await input.fill(query);
      await count.filter({ hasNotText: new RegExp(`^${all}$`) }).waitFor({ state: "attached" });
      await choice(label).click();
    },
    /** Takes an item of the open menu. By key, as a menu ignores a click that comes right after it opens. */
    async menuItem(name) {
      await page.getByRole("menuitem", { name }).hover();
      await page.locator(".monaco-menu .action-item.focused", { hasText: name }).waitFor();
      await page.keyboard.press("Enter");
    },
    /** Waits until a newly opened episode has scrolled to a turn. An evaluation does that last, after the status bar. */
    turnRevealed: (episode = "survey-07.json") =>
      page.locator(`.monaco-editor[data-uri$="${episode}"] .active-line-number`, { hasNotText: /^1$/ }).waitFor(),
    /** Takes the first code action at the cursor, once `title` is among them. */
    async codeAction(title) {
      await reopening("Control+.", (soon) =>
        page.locator(".action-widget .monaco-list-row", { hasText: title }).waitFor(soon),
      );
      await page.keyboard.press("Enter");
    },
    /** Selects the first occurrence of `text` in the focused editor, so that typing replaces it. */
    async select(text) {
      await page.keyboard.press("Control+Home");
      await page.keyboard.press("Control+f");
      await page.locator(".find-widget.visible .find-part .synthetic-focus").waitFor();
      // The editor does not search again for the text that the field already holds.
      await page.keyboard.press("Delete");
      await page.keyboard.insertText(text);
      await page.locator(".find-widget.visible .matchesCount", { hasText: /^1 of/ }).waitFor();
      await page
        .locator(".find-widget.visible")
        .getByRole("button", { name: /^Close/ })
        .click();
    },
    /** The decorations' texts on screen, top to bottom. */
    async labels() {
      const contents = await page
        .locator(".view-lines .view-line span[class*=ced-]")
        .evaluateAll((spans) =>
          spans
            .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
            .flatMap((span) => ["::before", "::after"].map((part) => getComputedStyle(span, part).content)),
        );
      return contents.filter((content) => content.startsWith('"')).map((content) => plain(content.slice(1, -1)));
    },
    /** Rests the mouse on a label, and returns its hover. */
    async hoverLabel(text) {
      const centre = await page.waitForFunction((text) => {
        const label = [...document.querySelectorAll(".view-line span[class*=ced-]")].find((span) =>
          getComputedStyle(span, "::after").content.includes(text),
        );
        return label?.getBoundingClientRect().toJSON();
      }, text);
      const { x, y, height } = await centre.jsonValue();
      await page.mouse.move(x + 30, y + height / 2, { steps: 3 });
      const hover = page.locator(".monaco-editor .monaco-hover:visible");
      await hover.locator("strong").first().waitFor();
      return hover;
    },
    /** The WCAG contrast ratio of each label on screen against the editor's background. */
    async contrasts() {
      const pairs = await page.locator(".view-line span[class*=ced-]").evaluateAll((spans) =>
        spans.flatMap((span) =>
          ["::before", "::after"]
            .map((part) => getComputedStyle(span, part))
            .filter(({ content }) => content.startsWith('"'))
            .map(({ color }) => [color, getComputedStyle(span.closest(".monaco-editor")).backgroundColor]),
        ),
      );
      return pairs
        .map((pair) => pair.map(luminance))
        .map((pair) => (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05));
    },
    gutterIcons: () =>
      page
        .locator(".glyph-margin-widgets [class*=ced-]")
        .evaluateAll((icons) =>
          icons.map((icon) => /([\w-]+)\.svg/.exec(decodeURIComponent(getComputedStyle(icon).backgroundImage))?.[1]),
        ),
    status: async () => (await texts('.statusbar-item[id*=".secbench."]')).join(" · "),
    notifications: () => texts(".notification-list-item-message"),
    lenses: async () => (await texts(".codelens-decoration a, .codelens-decoration span")).join(" "),
    suggestions: () => texts(".suggest-widget.visible .monaco-list-row .label-name"),
    /** The focused editor's text, once it is saved. */
    async saved(path) {
      await page.keyboard.press("Control+s");
      await page.locator(".editor-group-container.active .tab.active:not(.dirty)").waitFor();
      return JSON.parse(readFileSync(join(folder, path), "utf8"));
    },
    async chooseAgent(agent) {
      await run("SecBench: Choose Agent");
      await this.pick(agent);
    },
    /** Renames a file that the Explorer shows. */
    async rename(from, to) {
      await page.locator(".explorer-item", { hasText: from }).click({ button: "right" });
      await this.menuItem("Rename");
      await page.locator(".explorer-item input").fill(to);
      await page.keyboard.press("Enter");
    },
    /** Changes the workspace's settings on disk. */
    configure: (settings) => writeFiles(folder, { ".vscode/settings.json": settings }),
    row,
    testRow: (text) => row(text, ".test-explorer"),
    async expand(row) {
      if ((await row.getAttribute("aria-expanded")) !== "true") await row.click();
    },
    tabs: () => texts(".tab.active .label-name"),
    diffSide: (side) => texts(`.monaco-diff-editor .${side} .view-lines:not(.line-delete) .view-line`),
    lens,
    webview: () => page.frameLocator("iframe.webview").last().frameLocator("#active-frame"),
    screenshot,
    /** Between tests: keeps a picture of a failure, clears the evaluation, and closes every editor without saving. */
    async reset({ task }) {
      if (task.result?.state === "fail") await screenshot(`failed ${task.name.replace(/\W+/g, " ")}`);
      await page.keyboard.press("Escape");
      await page.keyboard.press("Control+Alt+F9");
      await page.locator('.statusbar-item[id$="secbench.verdict"]').waitFor({ state: "hidden" });
      await run("Notifications: Clear All Notifications");
      const hasEdits = (await page.locator(".tab.dirty").count()) > 0;
      await run("View: Close All Editor Groups");
      if (hasEdits) await page.getByRole("button", { name: "Don't Save" }).click();
      await page.locator(".tab").first().waitFor({ state: "detached" });
    },
    async close() {
      await server.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
