import { jsonLint } from "./json";
import { prettyLint } from "./pretty";
import type { LintFormat } from "./summary";

export const LINT_FORMATS = { pretty: prettyLint, json: jsonLint } satisfies Record<string, LintFormat>;
