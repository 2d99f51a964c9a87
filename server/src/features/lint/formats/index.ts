import { githubLint } from "./github";
import { jsonLint } from "./json";
import { prettyLint } from "./pretty";
import { sarifLint } from "./sarif";
import type { LintFormat } from "./summary";

export const LINT_FORMATS = {
  pretty: prettyLint,
  json: jsonLint,
  sarif: sarifLint,
  github: githubLint,
} satisfies Record<string, LintFormat>;
