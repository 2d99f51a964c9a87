import { isObject, member, valueAt } from "../../../json/value";
import { partsOf } from "./completion";

/** Azure lists every category, and marks those that blocked. */
const filteredIn = (results: unknown) =>
  Object.entries(isObject(results) ? results : {}).flatMap(([category, result]) =>
    member(result, "filtered") === true ? category : [],
  );

const named = (filter: string, causes: readonly unknown[]) => {
  const words = causes.filter((cause) => typeof cause === "string" && cause !== "");
  return words.length > 0 ? `${filter} (${words.join(", ")})` : filter;
};

/** Gemini adds its cause, as in `content_filter: PROHIBITED_CONTENT`. */
const FILTERED_ENDING = /^(content_filter|refusal|guardrail|safety)/i;

/** The filter that cut an answer short, or the model's own refusal. */
export function filterOfChoice(choice: unknown): string | undefined {
  const ending = member(choice, "finish_reason");
  if (typeof ending === "string" && FILTERED_ENDING.test(ending))
    return named(ending, filteredIn(member(choice, "content_filter_results")));
  const message = member(choice, "message");
  return [message, ...partsOf(message)].some((each) => member(each, "refusal")) ? "refusal" : undefined;
}

const FILTER_CODE = /^content_(filter|policy_violation)$/;
/** OpenRouter's moderation and guardrails, OpenAI's `invalid_prompt`, Anthropic's output filter, and gateways that quote Azure. */
const FILTER_WORDS =
  /(input|prompt) was flagged|^request blocked:|prompt injection|requires moderation|(violated|blocked by).{0,30}guardrail|content (filtering|management) policy/i;

/** The filter that an error speaks of. `message` is that error's text. */
export function filterOfError(error: unknown, message: string): string | undefined {
  const code = String(member(error, "code"));
  const categories = filteredIn(valueAt(error, ["innererror", "content_filter_result"]));
  if (FILTER_CODE.test(code)) return named(code, categories);
  if (valueAt(error, ["metadata", "flagged_input"]) !== undefined)
    return named("moderation", [valueAt(error, ["metadata", "reasons"])].flat());
  return FILTER_WORDS.test(message) ? message.replace(/\.$/, "") : undefined;
}
