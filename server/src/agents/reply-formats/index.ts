import type { OpenAiSettings } from "../transports/settings";
import type { ReplyFormat } from "./format";
import { jsonSchema, text } from "./json";
import { tools } from "./tools";

export const REPLY_FORMATS: Record<NonNullable<OpenAiSettings["reply_format"]>, ReplyFormat> = {
  text,
  json_schema: jsonSchema,
  tools,
};
