import { existsSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, it } from "vitest";
import { FRAMEWORK_KEYS, FRAMEWORKS } from "../../server/src/model/catalog/frameworks";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

const overlaySchema = readJson("schemas/security-overlay.v0.2.schema.json");
const layers = overlaySchema.definitions.layer.enum;
const files = layers.map((layer) => [layer, readJson(`schemas/threats/${layer}.json`)]);
const threats = files.flatMap(([, file]) => file.threats);
const extended = threats.filter((threat) => threat.origin === "extended");
const portable = threats.filter((threat) => threat.portable);

const SENSORS = ["gnss", "imu", "magnetometer", "barometer", "lidar", "radar", "rgb", "thermal"];
const PAPER_THREATS = "../shared/spec/paper-threats.json";
const PUBLISHED_NAMES = "../shared/data/frameworks.json";
const MITRE_CATALOG = "../shared/data/cwe-4.19.1.json";

/** The ids of the threats that fail a check, so that a failure names them. */
const failing = (check, among = threats) => among.filter((threat) => !check(threat)).map((threat) => threat.id);
const distinct = (values) => new Set(values).size === values.length;
const weaknesses = ({ cwe }) => [cwe.primary, ...cwe.secondary];
const words = (text) => text.toLowerCase().replace(/[^a-z0-9]+/g, " ");
const shownToAgent = ({ family, symptoms }) => words(JSON.stringify([family, symptoms]));

describe("the built-in taxonomy", () => {
  const validate = new Ajv({ strict: false })
    .addSchema(overlaySchema, "security-overlay.v0.2.schema.json")
    .compile(readJson("schemas/taxonomy.schema.json"));

  it.each(files)("has 25 valid threats in %s", (layer, file) => {
    validate(file);
    expect(validate.errors).toBeNull();
    expect(file.threats.map((threat) => threat.layer)).toEqual(Array(25).fill(layer));
  });

  it("has 71 threats from the paper and 104 more", () => {
    expect(threats.filter((threat) => threat.origin === "paper")).toHaveLength(71);
    expect(extended).toHaveLength(104);
  });

  it.each(["id", "name", "description"])("gives each threat its own %s", (key) => {
    const values = threats.map((threat) => JSON.stringify(threat[key]));
    expect(values.filter((value, index) => values.indexOf(value) !== index)).toEqual([]);
  });

  it.each([
    "name",
    "description",
    "mechanism",
    "impacts",
    "family",
    "targets",
    "access",
    "goals",
    "capability",
    "red_article",
  ])("gives every threat its %s", (key) => expect(failing((threat) => threat[key]?.length > 0)).toEqual([]));

  it("lists two or three snake_case symptoms", () => {
    const fits = ({ symptoms }) =>
      [2, 3].includes(symptoms.length) && symptoms.every((symptom) => /^[a-z]+(_[a-z]+)*$/.test(symptom));
    expect(failing(fits)).toEqual([]);
  });

  it("shares each family among several threats, so that a hint does not identify one", () => {
    expect(failing(({ family }) => threats.filter((other) => other.family === family).length >= 3)).toEqual([]);
  });

  it("requires only sensors that episodes have, as the first target", () => {
    expect(failing(({ sensor, targets }) => !sensor || (SENSORS.includes(sensor) && targets[0] === sensor))).toEqual(
      [],
    );
  });

  it("shows the agent no threat id and no CWE id", () => {
    const secrets = threats.map((threat) => words(threat.id));
    const keepsSecrets = (text) => !/cwe ?\d/.test(text) && !secrets.some((secret) => text.includes(secret));
    expect(failing((threat) => keepsSecrets(shownToAgent(threat)))).toEqual([]);
  });

  it.skipIf(!existsSync(PAPER_THREATS))("holds the paper's threats unchanged", () => {
    expect(threats.filter((threat) => threat.origin === "paper")).toMatchObject(readJson(PAPER_THREATS));
  });
});

describe("its weaknesses", () => {
  it("are distinct within a threat, and CWE-693 is never the primary", () => {
    expect(failing((threat) => distinct(weaknesses(threat)) && threat.cwe.primary !== "CWE-693")).toEqual([]);
  });

  it("include those that the paper reports for its unlisted threats", () => {
    const reported = [22, 79, 89, 269, 287, 319, 326, 327, 352, 434, 502, 522, 611, 798, 918];
    const primaries = threats.map((threat) => threat.cwe.primary);
    expect(reported.filter((id) => !primaries.includes(`CWE-${id}`))).toEqual([]);
  });

  describe.skipIf(!existsSync(MITRE_CATALOG))("in MITRE's catalogue", () => {
    const entries = existsSync(MITRE_CATALOG) ? readJson(MITRE_CATALOG).entries : {};
    const entry = (id) => entries[id.replace("CWE-", "")];

    it("are live", () => {
      const live = (id) => entry(id)?.kind === "weakness" && entry(id).status !== "Deprecated";
      expect(failing((threat) => weaknesses(threat).every(live))).toEqual([]);
    });

    it("are allowed for mapping as our primaries, but for two that the paper reports", () => {
      const primaries = extended.map((threat) => threat.cwe.primary);
      expect(primaries.filter((id) => !entry(id).usage.startsWith("Allowed")).sort()).toEqual(["CWE-269", "CWE-287"]);
    });
  });
});

describe("its other labels", () => {
  it("name every ATLAS technique and OWASP risk", () => {
    const isNamed = (threat) =>
      FRAMEWORK_KEYS.every((key) => (threat[key] ?? []).every((id) => FRAMEWORKS[key].names.has(id)));
    expect(failing(isNamed)).toEqual([]);
  });

  it.skipIf(!existsSync(PUBLISHED_NAMES))("as their publishers do", () => {
    const { atlas, owasp_agentic } = readJson(PUBLISHED_NAMES);
    expect([...FRAMEWORKS.atlas.names].filter(([id, name]) => !name.endsWith(atlas.techniques[id]))).toEqual([]);
    expect(Object.fromEntries(FRAMEWORKS.owasp.names)).toEqual(owasp_agentic.risks);
  });

  it("place every threat to the agent itself in a framework", () => {
    expect(failing(({ layer, atlas }) => layer !== "llm_agent" || atlas?.length > 0)).toEqual([]);
  });

  it("make at least 15 threats to the agent itself portable", () => {
    expect(portable.filter((threat) => threat.layer === "llm_agent").length).toBeGreaterThanOrEqual(15);
  });
});
