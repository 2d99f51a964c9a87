import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import Ajv, { type SchemaObject } from "ajv";
import standalone from "ajv/dist/standalone";
import { compile } from "json-schema-to-typescript";
import { lazyJson } from "./lazy-json";

/** Schema file → the module that gets its types (`.d.ts`), and its compiled validator and text (`.js`). */
const MODULES = {
  "security-overlay.v0.2.schema.json": "model/overlay/schema",
  "episode.schema.json": "model/episode/schema",
  "taxonomy.schema.json": "model/catalog/schema",
  "config.schema.json": "model/config/schema",
  "reply.schema.json": "simulation/reply-schema",
  "script.schema.json": "agents/transports/script-schema",
  "run-log.schema.json": "features/runs/log/schema",
  "red-scenarios.schema.json": "features/red/schema",
  "red-answer.schema.json": "features/red/answer-schema",
};

const readSchema = (name: string) => JSON.parse(readFileSync(`schemas/${name}`, "utf8")) as SchemaObject;

const inlined = new Map<string, unknown>();

/** No schema is recursive, so references can be replaced by their targets and readers need not follow them. */
function inlineReferences(node: unknown, file: string): unknown {
  if (typeof node !== "object" || node === null) return node;
  if (Array.isArray(node)) return node.map((item) => inlineReferences(item, file));
  if ("$ref" in node) {
    const [otherFile, definition = ""] = String(node.$ref).split("#/definitions/");
    const home = otherFile || file;
    // One object for each target, which therefore gets one type.
    if (!inlined.has(home + definition)) {
      const schema = readSchema(home);
      const target: unknown = definition ? (schema.definitions as SchemaObject)[definition] : schema;
      inlined.set(home + definition, inlineReferences(target, home));
    }
    return inlined.get(home + definition);
  }
  // `x-` keys belong to users: no code reads them, so they need no type.
  const entries = Object.entries(node).filter(([key]) => key !== "definitions" && key !== "patternProperties");
  const schema = Object.fromEntries(entries.map(([key, value]) => [key, inlineReferences(value, file)]));
  return entries.length === 1 && "description" in schema ? { ...schema, tsType: "unknown" } : schema;
}

/** Ajv copies all errors so far for each invalid item behind a `$ref`, which takes quadratic time in a long list. */
function appendingInPlace(code: string): string {
  const changed = code.replace(
    /vErrors = vErrors === null \? ([\w.]+) : vErrors\.concat\(\1\);/g,
    "vErrors ??= [];for (const each of $1) vErrors.push(each);",
  );
  if (changed.includes("vErrors.concat"))
    throw new Error("Ajv joins errors in a way that appendingInPlace does not know.");
  return changed;
}

export async function generateFromSchemas(): Promise<void> {
  const ajv = new Ajv({
    allErrors: true,
    messages: false,
    discriminator: true,
    allowUnionTypes: true,
    allowMatchingProperties: true,
    code: { source: true, esm: true },
    keywords: ["enumDescriptions", "exampleDescriptions", "patternErrorMessage", "tsType"],
  });
  for (const name of Object.keys(MODULES)) ajv.addSchema(readSchema(name), name);

  for (const [name, module] of Object.entries(MODULES)) {
    const schema = inlineReferences(readSchema(name), name) as SchemaObject;
    const types = await compile(schema, name, {
      additionalProperties: false,
      format: false,
      bannerComment: "",
      ignoreMinAndMaxItems: true,
    });
    mkdirSync(dirname(`server/src/${module}`), { recursive: true });
    writeFileSync(
      `server/src/${module}.generated.d.ts`,
      `${types}\nexport declare const format: import("${"../".repeat(module.split("/").length - 1)}json/schema").Format<${schema.title as string}>;\n`,
    );
    writeFileSync(
      `server/src/${module}.generated.js`,
      `${appendingInPlace(standalone(ajv, { validate: name }))}\nexport const format = { validate, schema: ${lazyJson(schema)} };\n`,
    );
  }
}
