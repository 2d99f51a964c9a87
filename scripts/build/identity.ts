import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import manifest from "../../package.json";

/** The build id changes with any source, so that no cache outlives the code that filled it. */
export function generateIdentity(): void {
  const hash = createHash("sha256");
  const sources = globSync(["server/src/**", "schemas/**", "package.json"], { ignore: "**/build.generated.ts" });
  for (const file of sources.sort()) hash.update(readFileSync(file));
  writeFileSync(
    "server/src/base/build.generated.ts",
    `export const VERSION: string = "${manifest.version}";\nexport const BUILD_ID: string = "${hash.digest("hex")}";\n`,
  );
}
