import { clip } from "../../base/wording";
import type { InexactNumber } from "../../json/numbers";
import { schemaAt } from "../../json/schema";
import type { Path } from "../../json/value";
import { setFix, type Rule } from "../rule";
import type { DocumentSubject } from "./subject";

/** An `x-` key beside the schema's own is never read. Inside free data, such as a payload's value, it is like any other. */
const isUsersOwn = ({ document, schema }: DocumentSubject, path: Path) =>
  path.some(
    (key, depth) =>
      String(key).startsWith("x-") &&
      schemaAt(schema(), document.value, path.slice(0, depth))?.additionalProperties === false,
  );

export const describeLoss = ({ written, value }: InexactNumber): string =>
  `${clip(written, 40)} is read as ${JSON.stringify(value)}`;

const reportLossOf =
  (lost: InexactNumber["loses"], advice: string): Rule<DocumentSubject>["check"] =>
  (subject, findings) => {
    for (const number of subject.inexactNumbers) {
      const { path, written, value, loses } = number;
      if (loses !== lost || findings.isReported(...path) || isUsersOwn(subject, path)) continue;
      const mayBeText = () => schemaAt(subject.schema(), subject.document.value, path)?.type === undefined;
      findings.report({
        path,
        message: `${describeLoss(number)}, since JSON's numbers cannot carry it exactly. ${advice}`,
        fixes: () => [
          ...(mayBeText() ? [setFix(path, written)] : []),
          ...(Number.isFinite(value) ? [setFix(path, value)] : []),
        ],
      });
    }
  };

export const inexactNumber: Rule<DocumentSubject> = {
  id: "inexact-number",
  level: "error",
  summary: "A number that is too large or too small to be read as it is written, such as a 19-digit id.",
  details: "An agent would be shown another number, and a condition would match calls with other numbers.",
  fix: "Choice: write it as text, or as it is read.",
  check: reportLossOf("value", "Write an id as text, in quotes, and a measure with at most 15 digits."),
};

export const roundedNumber: Rule<DocumentSubject> = {
  id: "rounded-number",
  level: "warning",
  summary: "A number with more decimals than can be read.",
  details: "An agent is shown it rounded to about 16 digits. Silence this where the digits after those mean nothing.",
  fix: "Choice: write it as text, or as it is read.",
  check: reportLossOf("fraction", "Write it with at most 15 digits, or as text."),
};
