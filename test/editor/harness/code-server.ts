import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { writeFiles } from "./scratch";

/** A conda environment that holds code-server: the workbench and extension host of VS Code, with no download. */
export const CODE_SERVER = process.env.CODE_SERVER_PREFIX;

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "chat.disableAIFeatures": true,
  "security.workspace.trust.startupPrompt": "never",
  "files.autoSave": "off",
  "editor.autoClosingQuotes": "never",
  "remote.autoForwardPorts": false,
  "editor.minimap.enabled": false,
  // A file opens the same way, whatever an earlier test did in it.
  "workbench.editor.restoreViewState": false,
  // A webview takes the focus when it has loaded, which can be at any time.
  "workbench.quickOpen.closeOnFocusLost": false,
};

/** Starts code-server with all its state in `home`, and a browser that can reach nothing else. */
export async function startCodeServer(
  home,
  { install = [], settings = {}, keybindings = [], restricted = false } = {},
) {
  if (!CODE_SERVER)
    throw new Error("Set CODE_SERVER_PREFIX to a conda environment with code-server: see docs/editor.md.");
  const node = join(CODE_SERVER, "bin/node");
  const entry = join(CODE_SERVER, "share/code-server/out/node/entry.js");
  const common = [entry, "--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
  writeFiles(home, {
    "data/User/settings.json": { ...SETTINGS, ...settings },
    "data/User/keybindings.json": keybindings,
  });
  for (const vsix of install) execFileSync(node, [...common, "--install-extension", vsix], { env, stdio: "pipe" });

  const flags = [
    "telemetry",
    "update-check",
    "getting-started-override",
    "proxy",
    ...(restricted ? [] : ["workspace-trust"]),
  ];
  const server = spawn(
    node,
    [
      ...common,
      "--auth=none",
      "--bind-addr=127.0.0.1:0",
      "--ignore-last-opened",
      ...flags.map((flag) => `--disable-${flag}`),
    ],
    { env, detached: true, stdio: ["ignore", "pipe", "ignore"] },
  );
  const killServer = () => process.kill(-server.pid, "SIGKILL");
  process.once("exit", killServer);
  const host = await listeningOn(server);

  const browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage({ viewport: { width: 1500, height: 900 } });
  page.setDefaultTimeout(60_000);
  await page.context().route(
    (url) => url.hostname !== "127.0.0.1" && !url.hostname.endsWith(".vscode-resource.vscode-cdn.net"),
    (route) => route.abort(),
  );
  return {
    page,
    /** Holds this editor's language server still, as load would, until the function that it returns is called. */
    pauseServer() {
      const ids = execFileSync("pgrep", ["-g", String(server.pid), "-f", "dist/server.js"], { encoding: "utf8" });
      const signal = (name) =>
        ids
          .trim()
          .split("\n")
          .forEach((id) => process.kill(Number(id), name));
      signal("SIGSTOP");
      return () => signal("SIGCONT");
    },
    remote: (path) => `vscode-remote://${host}${path}`,
    visit: (query) => page.goto(`http://${host}/?${new URLSearchParams(query)}`),
    async stop() {
      await browser.close();
      process.off("exit", killServer);
      killServer();
      await once(server, "exit");
    },
  };
}

function listeningOn(server) {
  return new Promise((resolve, reject) => {
    server.once("error", reject).once("exit", () => reject(new Error("code-server ended before it listened.")));
    createInterface(server.stdout).on("line", (line) => {
      const host = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (host) resolve(host);
    });
  });
}

function findChromium() {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!found) throw new Error("The editor tests need `chromium` on PATH.");
  return found;
}
