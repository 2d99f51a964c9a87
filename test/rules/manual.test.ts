import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rulesPage } from "../../scripts/rules-page";
import { ROOT } from "../support/project";

test("docs/rules.md is current (run `npx tsx scripts/rules-page.ts`)", () => {
  expect(readFileSync(join(ROOT, "docs/rules.md"), "utf8").replaceAll("\r\n", "\n")).toBe(rulesPage());
});
