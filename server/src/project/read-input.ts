import { resolve } from "node:path";
import { InputError } from "../base/errors";
import { LIMITS } from "../base/limits";
import { readNamed, readText, type Files } from "../io/files";
import { parseDocument, type JsonDocument } from "../json/document";
import type { Format } from "../json/schema";
import { checkDocument } from "../rules/document";
import { examine } from "../rules/document/subject";
import { firstError } from "./load-scenario";

export const readDocument = (files: Files, path: string): JsonDocument =>
  parseDocument(readNamed(path, () => readText(files, resolve(path), LIMITS.episodeBytes)));

/** The document's value, or an error that starts with `refusal` and goes on to the first thing that is wrong. */
export function requireFormat<T>(document: JsonDocument, format: Format<T>, refusal: string): T {
  const error = firstError(document, checkDocument(examine(document, format)).all);
  if (error) throw new InputError(`${refusal}: ${error}`);
  return document.value as T;
}
