import { readFileSync } from "node:fs";
import { writeDataModule } from "./lazy-json";

const readJson = (file: string): unknown => JSON.parse(readFileSync(`schemas/${file}`, "utf8"));

export function generateThreats(): void {
  const overlay = readJson("security-overlay.v0.2.schema.json") as { definitions: { layer: { enum: string[] } } };
  const layers = overlay.definitions.layer.enum;
  const threats = layers.flatMap((layer) => (readJson(`threats/${layer}.json`) as { threats: unknown[] }).threats);
  writeDataModule("model/catalog/threats", "builtInThreats", `import("./schema.generated").ThreatEntry[]`, threats);
  writeDataModule("model/catalog/layers", "layers", `import("./schema.generated").Layer[]`, layers);
}
