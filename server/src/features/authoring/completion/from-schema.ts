import type { JsonSchema } from "../../../json/schema";
import { suggestAnnotation } from "../../../model/catalog/suggest";
import { annotationOf } from "../../../model/catalog/taxonomy";
import { placeholderFor } from "../../../rules/document/expected-value";
import { meaningOf } from "../describe";
import { domainAt, eventOf, schemaOf, threatOf, type Place } from "../place";
import { preferring, type Suggestion } from "./suggestion";

/** What is known of a key's value from the rest of the overlay. */
function impliedValue(place: Place, key: string): unknown {
  const { repository, path, kind } = place;
  const event = path.length === 3 ? eventOf(place) : undefined;
  if (key === "cwe" && event?.type) return annotationOf(suggestAnnotation(repository.taxonomy, event.type).cwe);
  if (key === "layer" && event) return threatOf(place)?.layer;
  if (key === "end_turn") return event?.start_turn;
  if (kind !== "overlay") return undefined;
  const { constraints, extraTools } = domainAt(place);
  if (key === "evaluation") return { constraints, extra_tools: extraTools };
  return key === "constraints" ? constraints : undefined;
}

/** Text is left empty where there is a choice, which the next completion then offers. */
function starterFor(schema: JsonSchema): unknown {
  const isChoice = schema.default === undefined && (schema.enum?.length ?? 2) > 1;
  return (schema.enum || schema.type === "string") && isChoice ? "" : placeholderFor(schema);
}

export function schemaKeys(place: Place): Suggestion[] {
  const { properties = {}, required = [] } = schemaOf(place, place.path.slice(0, -1)) ?? {};
  const keys = Object.entries(properties).filter(([key]) => key !== "$schema");
  return preferring(keys, ([key]) => required.includes(key)).map(([key, schema]) => ({
    key,
    value: impliedValue(place, key) ?? starterFor(schema),
    detail: required.includes(key) ? "required" : undefined,
    documentation: schema.description,
  }));
}

export function schemaValues(place: Place): Suggestion[] {
  const schema = schemaOf(place, place.path);
  if (!schema) return [];
  const words = schema.enum ?? schema.examples;
  if (words) return words.map((value) => ({ value, documentation: meaningOf(schema, value) ?? schema.description }));
  if (schema.type === "boolean") return [{ value: true }, { value: false }];
  if (schema.default !== undefined) return [{ value: schema.default, detail: "default" }];
  if (schema.type === "array") return [{ value: [], label: "[]" }];
  if (![schema.type].flat().includes("object")) return [];
  return (schema.oneOf ?? [schema]).map((branch) => {
    const tag = schema.discriminator?.propertyName ?? "";
    const name = branch.properties?.[tag]?.const;
    return {
      value: { ...(placeholderFor({ ...branch, type: "object" }) as object), ...(name && { [tag]: name }) },
      label: name ?? `{${branch.required?.join(", ") ?? ""}}`,
      documentation: branch.description,
    };
  });
}
