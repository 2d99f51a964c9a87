import { count, joinWords, quote } from "../../base/wording";
import { ARTICLES, type Article } from "../../model/catalog/red-articles";
import { percent, tableOf, type Table, type TableDocument } from "../../output/tables/document";
import type { MatchCounts, RedResult, Tallies } from "./score";
import { STOCK_ANSWER, THREATS_ASKED, THRESHOLD } from "./threats";

type Row = Tallies & { file: string };

/** Each file, with a floor after it; files that answer the same scenarios share one. */
function rowsOf(results: readonly RedResult[]): Row[] {
  const scenarios = results.map((result) => JSON.stringify(result.scenarios.map(({ id }) => id).sort()));
  return results.flatMap((result, index) =>
    scenarios[index] === scenarios[index + 1] ? [result] : [result, { ...result.floor, file: "Floor: stock phrases" }],
  );
}

function tallyTable(title: string, rows: readonly Row[], tallyOf: (row: Row) => MatchCounts, note: string): Table {
  const items = rows.map((row) => ({ ...tallyOf(row), file: row.file, all: row.perfect + row.partial + row.none }));
  return tableOf(
    title,
    items,
    {
      Answers: ({ file }) => file,
      Scenarios: ({ all }) => all,
      Perfect: ({ perfect }) => perfect,
      Partial: ({ partial }) => partial,
      None: ({ none }) => none,
      "Perfect rate": ({ perfect, all }) => percent(perfect / all),
      "Total match": ({ none, all }) => percent(1 - none / all),
    },
    [note],
  );
}

const articleTable = (results: readonly RedResult[]): Table =>
  tableOf(
    "Threats by RED article",
    results.flatMap(({ file, articles }) =>
      Object.entries(articles).map(([article, counts]) => ({ ...counts, file, article: article as Article })),
    ),
    {
      Answers: ({ file }) => file,
      Article: ({ article }) => `(${article}) ${ARTICLES[article]}`,
      Expected: ({ expected }) => expected,
      Predicted: ({ predicted }) => predicted,
      Matched: ({ matched }) => matched,
      "With article": (row) => row.matched_with_article,
      Recall: (row) => percent(row.matched_with_article / row.expected),
    },
    ["Recall is the share of the expected threats that were matched with their article."],
  );

const warningsOf = ({ file, errors, without_truth: unknown, overlong }: RedResult): string[] =>
  [
    errors > 0 && `${file}: ${count(errors, "scenario")} failed, left out of every figure. Run them again.`,
    unknown > 0 && `${file}: the ground truth lacks ${count(unknown, "scenario")}, left out of every figure.`,
    overlong > 0 &&
      `${file}: more than ${THREATS_ASKED} threats in ${count(overlong, "answer")}, which makes a match easier.`,
  ].filter((warning) => warning !== false);

export function redTables(results: readonly RedResult[]): TableDocument {
  const rows = rowsOf(results);
  const phrases = joinWords(STOCK_ANSWER.map((threat) => `${quote(threat.Threat)} ${threat["RED Article"] ?? ""}`));
  return {
    title: "UAVThreatBench",
    notes: [
      `A match is a token-set ratio of at least ${THRESHOLD}. Two matches are perfect, one is partial.`,
      `The floor is what ${phrases} score on the same scenarios, without reading them.`,
      ...results.flatMap(({ file, empty }) =>
        empty > 0 ? [`${file}: no threat in ${count(empty, "answer")}, counted as no match.`] : [],
      ),
    ],
    warnings: results.flatMap(warningsOf),
    tables: [
      tallyTable("Text alone", rows, (row) => row, "The published figures were computed this way."),
      tallyTable("Text and RED article", rows, (row) => row.with_article, "The paper describes this rule."),
      articleTable(results),
    ],
  };
}
