import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const PACKAGES = [
  "ajv-cli@5.0.0",
  "@sourcemeta/jsonschema@16.11.0",
  "@stoplight/spectral-cli@6.15.1",
  "vscode-langservers-extracted@4.10.0",
];

export const SCHEMA = resolve("schemas/security-overlay.v0.2.schema.json");

export type Peers = ReturnType<typeof installPeers>;

/** The peers are no dependencies of the project: they go to a folder of their own, once. Each gets our schema. */
export function installPeers() {
  const folder = resolve("node_modules/.cache/bench-peers");
  const bin = (name: string) => [process.execPath, join(folder, "node_modules/.bin", name)];
  if (!existsSync(join(folder, "node_modules/.bin/ajv"))) {
    mkdirSync(folder, { recursive: true });
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--silent", ...PACKAGES], {
      stdio: "inherit",
    });
  }
  const ruleset = join(folder, "ruleset.json");
  const schema: unknown = JSON.parse(readFileSync(SCHEMA, "utf8"));
  const rule = {
    given: "$",
    resolved: false,
    severity: "error",
    then: { function: "schema", functionOptions: { schema } },
  };
  writeFileSync(ruleset, JSON.stringify({ rules: { overlay: rule } }));

  return {
    ajv: (glob: string) => [...bin("ajv"), "validate", "--strict=false", "-s", SCHEMA, "-d", glob],
    sourcemeta: (path: string) => [...bin("jsonschema"), "validate", SCHEMA, path],
    spectral: (glob: string) => [...bin("spectral"), "lint", "--ruleset", ruleset, glob],
    jsonServer: [...bin("vscode-json-language-server"), "--stdio"],
  };
}
