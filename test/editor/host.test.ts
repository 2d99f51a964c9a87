import { expect, test } from "vitest";
import { runInExtensionHost } from "./harness/host";

test("the extension-host suite passes", { timeout: 600_000 }, async () => {
  await expect(runInExtensionHost("test/editor/host/index.ts")).resolves.toBeUndefined();
});
