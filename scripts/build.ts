import { rmSync } from "node:fs";
import { bundle } from "./build/bundle";
import { generateCweCatalog } from "./build/cwe-catalog";
import { generateIdentity } from "./build/identity";
import { writeNotices } from "./build/notices";
import { generateFromSchemas } from "./build/schemas";
import { generateThreats } from "./build/threats";

async function build(): Promise<void> {
  generateCweCatalog();
  generateThreats();
  await generateFromSchemas();
  generateIdentity();
  rmSync("dist", { recursive: true, force: true });
  writeNotices(await bundle());
}

void build();
