import { readdirSync } from "node:fs";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** A layer may import those before it, never those after. The two fronts come last. */
const LAYERS = [
  "base",
  "json",
  "io",
  "model",
  "domains",
  "simulation",
  "rules",
  "project",
  "agents",
  "output",
  "features",
  "protocol",
];
const FEATURES = readdirSync(new URL("server/src/features", import.meta.url));

/** `no-restricted-imports` does not see `import()`, so each pattern is applied to that too. */
const restrict = (files, ...patterns) => ({
  files,
  rules: {
    "no-restricted-imports": ["error", { patterns }],
    "no-restricted-syntax": [
      "error",
      ...patterns.map(({ regex, message }) => ({
        selector: `ImportExpression[source.value=/${regex.replaceAll("/", "\\u002f")}/]`,
        message,
      })),
    ],
  },
});
const layersAfter = (layers) => ({
  regex: `^(\\.\\./)+(${layers.join("|")})(/|$)`,
  message: "Imports point to earlier layers only: see docs/architecture.md.",
});
const featureInsides = {
  regex: `^(\\.\\./)+(features/)?(${FEATURES.join("|")})/`,
  message: "Import a feature through its index.ts.",
};
const editorApi = { regex: "^vscode$|/client/src/", message: "Only client/ knows VS Code." };
const languageServer = { regex: "^vscode-languageserver", message: "Only lsp/ knows the protocol's library." };
const inputOutput = {
  regex: "^(node:(fs|child_process|net|https?|worker_threads)|execa|undici)(/|$)",
  message: "Only io/, the fronts and agents/transports/ touch files, the network or processes.",
};
const engine = (layer) => [
  layersAfter([...LAYERS.slice(LAYERS.indexOf(layer) + 1), "lsp", "cli"]),
  editorApi,
  languageServer,
];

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
  LAYERS.map((layer) => restrict([`server/src/${layer}/**`], ...engine(layer), inputOutput)),
  restrict(["server/src/io/**"], ...engine("io")),
  restrict(["server/src/agents/transports/**"], ...engine("agents")),
  restrict(["server/src/features/**"], ...engine("features"), inputOutput, featureInsides),
  restrict(["server/src/lsp/**"], layersAfter(["cli"]), editorApi, featureInsides),
  restrict(["server/src/cli/**"], editorApi, languageServer, featureInsides),
  restrict(["client/src/**"], { regex: "server/src/(?!protocol/)", message: "The client imports only protocol/." }),
);
