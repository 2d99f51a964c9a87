import { mkdirSync, writeFileSync } from "node:fs";
import { build, transform, type BuildOptions, type Metafile } from "esbuild";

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

const NODE = { ...COMMON, platform: "node", target: "node20" } satisfies BuildOptions;

const LANGUAGE_CLIENT = "vscode-languageclient/node";

/**
 * Each command loads only its own chunks. esbuild splits only ES modules, while Node starts CommonJS faster,
 * so the chunks are converted after splitting.
 */
async function bundleEngine(): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...NODE,
    entryPoints: {
      secbench: "server/src/cli/main.ts",
      server: "server/src/lsp/main.ts",
      "lint-thread": "server/src/app/lint-thread.ts",
    },
    format: "esm",
    splitting: true,
    write: false,
  });
  mkdirSync("dist", { recursive: true });
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, { format: "cjs", minify: true, supported: { "dynamic-import": false } });
    writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  }
  return metafile;
}

/** Writes dist/, and returns the source files that went into it. */
export async function bundle(): Promise<string[]> {
  const [engine, extension, webview] = await Promise.all([
    bundleEngine(),
    // The language client is nine tenths of the extension, and a window with no SecBench file never needs it.
    build({
      ...NODE,
      entryPoints: { extension: "client/src/extension.ts", "language-client": require.resolve(LANGUAGE_CLIENT) },
      alias: { [LANGUAGE_CLIENT]: "./language-client.js" },
      external: ["vscode", "./language-client.js"],
      supported: { "dynamic-import": false },
    }),
    build({ ...COMMON, entryPoints: { timeline: "client/src/timeline/webview/main.tsx" }, target: "es2022" }),
  ]);
  return [engine, extension.metafile, webview.metafile].flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)),
  );
}
