import { cpSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";

/**
 * Each program is one CommonJS file. Node starts those fastest, and V8 inlines within one what it cannot across
 * shared chunks. They share no state, so a program may only start another, never exchange objects with it.
 */
const PROGRAMS = {
  secbench: "server/src/cli/main.ts",
  lint: "server/src/cli/lint-only.ts",
  commands: "server/src/cli/all-commands.ts",
  "lint-thread": "server/src/features/lint/thread.ts",
  "generate-thread": "server/src/features/authoring/generate/thread.ts",
  "eval-thread": "server/src/features/runs/thread.ts",
  "hash-thread": "server/src/project/hash-thread.ts",
  server: "server/src/lsp/main.ts",
  extension: "client/src/extension.ts",
};

/** Large libraries that few runs need get a file of their own, which the programs share. */
const LIBRARIES = {
  undici: "undici",
  execa: "execa",
  mcp: "@modelcontextprotocol/server",
  "mcp-node": "@modelcontextprotocol/node",
  plot: "@observablehq/plot",
  linkedom: "linkedom",
  fuzzball: "fuzzball",
  csv: "csv-parse",
  zip: "yauzl",
  "language-client": "vscode-languageclient/node",
};

const COMMON = {
  bundle: true,
  minify: true,
  metafile: true,
  outdir: "dist",
  legalComments: "none",
  logLevel: "warning",
  // jsonc-parser's `main` is a UMD file whose requires no bundler can follow.
  mainFields: ["module", "main"],
} satisfies BuildOptions;

/** Turns an import of a program, of a large library or of generated data into a `require` of its file. */
const separateFiles: Plugin = {
  name: "separate-files",
  setup(plugin) {
    plugin.onResolve({ filter: /./ }, ({ kind, path, resolveDir }) => {
      if (kind === "entry-point") return undefined;
      if (path.endsWith(".generated.json")) {
        const file = basename(path).replace(".generated", "");
        cpSync(resolve(resolveDir, path), join("dist", file));
        return { path: `./${file}`, external: true };
      }
      const [name] =
        Object.entries(LIBRARIES).find(([, library]) => library === path) ??
        Object.entries(PROGRAMS).find(([, source]) => resolve(source) === `${resolve(resolveDir, path)}.ts`) ??
        [];
      return name === undefined ? undefined : { path: `./${name}.js`, external: true };
    });
  },
};

/** Writes dist/, and returns the source files that went into it. */
export async function bundle(): Promise<string[]> {
  const results = await Promise.all([
    build({
      ...COMMON,
      entryPoints: { ...PROGRAMS, ...LIBRARIES },
      platform: "node",
      target: "node20",
      supported: { "dynamic-import": false },
      external: ["vscode"],
      plugins: [separateFiles],
    }),
    build({ ...COMMON, entryPoints: { timeline: "client/src/timeline/webview/main.tsx" }, target: "es2022" }),
  ]);
  return results.flatMap(({ metafile }) =>
    Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs)),
  );
}
