import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** A layer may import those before it, never those after. The two fronts come last. */
const ENGINE = [
  "protocol",
  "json",
  "catalog",
  "config",
  "episode",
  "overlay",
  "observe",
  "rules",
  "generate",
  "evaluate",
  "agents",
  "red",
  "report",
  "workspace",
  "app",
];

const restrict = (files, ...patterns) => ({ files, rules: { "no-restricted-imports": ["error", { patterns }] } });
const layersAfter = (layers) => ({
  regex: `^(\\.\\./)+(${layers.join("|")})/`,
  message: "Imports point to earlier layers only: see docs/architecture.md.",
});
const editorApi = { regex: "^vscode$|/client/src/", message: "Only client/ knows VS Code." };
const languageServer = { regex: "^vscode-languageserver", message: "Only lsp/ knows the protocol's library." };
const inputOutput = {
  regex: "^(node:(fs|child_process|net|https?|worker_threads)|execa|openai|write-file-atomic)(/|$)",
  message: "Only workspace/, the fronts and agents/external/ touch files, the network or processes.",
};
const laterThan = (layer) => layersAfter([...ENGINE.slice(ENGINE.indexOf(layer) + 1), "lsp", "cli"]);

export default defineConfig(
  { ignores: ["dist", ".vscode-test", "test-results", "**/*.generated.*"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["test/**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["{client,server,scripts,bench}/**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true, allowBoolean: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  ENGINE.map((layer) => restrict([`server/src/${layer}/**`], laterThan(layer), editorApi, languageServer, inputOutput)),
  restrict(["server/src/workspace/**"], laterThan("workspace"), editorApi, languageServer),
  restrict(["server/src/agents/external/**"], laterThan("agents"), editorApi, languageServer),
  restrict(["server/src/protocol/**"], { regex: "^(?!\\./)", message: "protocol/ imports nothing." }),
  restrict(["server/src/lsp/**"], layersAfter(["cli"]), editorApi),
  restrict(["server/src/cli/**"], editorApi, languageServer),
  restrict(["client/src/**"], { regex: "server/src/(?!protocol/)", message: "The client imports only protocol/." }),
);
