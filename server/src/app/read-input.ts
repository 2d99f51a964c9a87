import { resolve } from "node:path";
import { parseDocument, type JsonDocument } from "../json/document";
import { InputError } from "../json/input-error";
import { LIMITS } from "../json/limits";
import type { Format } from "../json/schema";
import { checkDocument } from "../rules/document";
import { examine } from "../rules/document/subject";
import { Unreadable, attempt, readText, type Files } from "../workspace/files";
import { firstError } from "./scenario";

/** What `read` gives. If its file is unreadable, the error says so of `name`. */
export function readNamed<T>(name: string, read: () => T): T {
  const result = attempt(read);
  if (result instanceof Unreadable) throw new InputError(`${name} ${result.message}.`);
  return result;
}

export const readDocument = (files: Files, path: string): JsonDocument =>
  parseDocument(readNamed(path, () => readText(files, resolve(path), LIMITS.episodeBytes)));

/** The document's value, or an error that starts with `refusal` and goes on to the first thing that is wrong. */
export function requireFormat<T>(document: JsonDocument, format: Format<T>, refusal: string): T {
  const error = firstError(document, checkDocument(examine(document, format)).all);
  if (error) throw new InputError(`${refusal}: ${error}`);
  return document.value as T;
}
