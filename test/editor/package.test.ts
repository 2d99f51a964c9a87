import { listFiles, PackageManager } from "@vscode/vsce";
import { expect, test } from "vitest";
import manifest from "../../package.json";
import { ROOT } from "./harness/scratch";

const files = await listFiles({ cwd: ROOT, packageManager: PackageManager.None });

test("the .vsix holds the bundles and their licences, and no source, test or dependency", () => {
  expect(files).toEqual(
    expect.arrayContaining(["dist/extension.js", "dist/server.js", "dist/THIRD-PARTY-NOTICES", "LICENSE"]),
  );
  expect(files.filter((file) => /\.(m?ts|tsx|map)$|^(test|bench|scripts|node_modules|\.)/.test(file))).toEqual([]);
});

test("the .vsix holds every file that the manifest names", () => {
  const named = JSON.stringify([manifest.icon, manifest.contributes]).match(
    /(media|snippets|schemas|client)\/[\w./-]+/g,
  );
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((file) => !files.includes(file))).toEqual([]);
});
