import { readFileSync } from "node:fs";
import { writeDataModule } from "./lazy-json";

const readJson = (file: string): unknown => JSON.parse(readFileSync(file, "utf8"));

export function generateThreats(): void {
  const overlay = readJson("schemas/security-overlay.v0.2.schema.json") as {
    definitions: { layer: { enum: string[] } };
  };
  const layers = overlay.definitions.layer.enum;
  const threats = layers.flatMap(
    (layer) => (readJson(`schemas/threats/${layer}.json`) as { threats: unknown[] }).threats,
  );
  writeDataModule("model/catalog/threats", "builtInThreats", `import("./schema.generated").ThreatEntry[]`, threats);
  writeDataModule("model/catalog/layers", "layers", `import("./schema.generated").Layer[]`, layers);
  const released = "features/runs/log/version-1-threats";
  writeDataModule(
    released,
    "version1Threats",
    "{ id: string; cwe: object }[]",
    readJson(`server/src/${released}.json`),
  );
}
