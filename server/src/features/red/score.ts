import { ARTICLES, type Article } from "../../model/catalog/red-articles";
import { byText, byTextAndArticle, classify, matchThreats, type Classification } from "./match";
import { articleOf, STOCK_ANSWER, type RedThreat } from "./threats";

/** A scenario that has both an answer and a ground truth. */
export interface Answered {
  id: string;
  predictions: readonly RedThreat[];
  truths: readonly RedThreat[];
}

/** Counts of scenarios. */
export type MatchCounts = Record<Classification, number>;

export interface Tallies extends MatchCounts {
  with_article: MatchCounts;
}

/** Counts of threats. */
export interface ArticleResult {
  expected: number;
  predicted: number;
  /** True threats of this article that a prediction matched, whichever article it named. */
  matched: number;
  matched_with_article: number;
}

export interface RedScore extends Tallies {
  /** What `STOCK_ANSWER` scores on the same scenarios. */
  floor: Tallies;
  articles: Record<Article, ArticleResult>;
  scenarios: { id: string; classification: Classification; with_article: Classification }[];
}

const judge = (answer: Answered) => ({
  ...answer,
  found: matchThreats(answer.predictions, answer.truths, byText),
  foundWithArticle: matchThreats(answer.predictions, answer.truths, byTextAndArticle),
});

type Judged = ReturnType<typeof judge>;

function tally(judged: readonly Judged[], key: "found" | "foundWithArticle"): MatchCounts {
  const counts = { perfect: 0, partial: 0, none: 0 };
  for (const each of judged) counts[classify(each[key])]++;
  return counts;
}

const tallies = (judged: readonly Judged[]): Tallies => ({
  ...tally(judged, "found"),
  with_article: tally(judged, "foundWithArticle"),
});

function articleResult(judged: readonly Judged[], article: string): ArticleResult {
  const among = (key: Exclude<keyof Judged, "id">) =>
    judged.flatMap((each) => each[key]).filter((threat) => articleOf(threat) === article).length;
  return {
    expected: among("truths"),
    predicted: among("predictions"),
    matched: among("found"),
    matched_with_article: among("foundWithArticle"),
  };
}

export function scoreAnswers(answers: readonly Answered[]): RedScore {
  const judged = answers.map(judge);
  return {
    ...tallies(judged),
    floor: tallies(answers.map((answer) => judge({ ...answer, predictions: STOCK_ANSWER }))),
    articles: Object.fromEntries(
      Object.keys(ARTICLES).map((article) => [article, articleResult(judged, article)]),
    ) as RedScore["articles"],
    scenarios: judged.map(({ id, found, foundWithArticle }) => ({
      id,
      classification: classify(found),
      with_article: classify(foundWithArticle),
    })),
  };
}

export interface RedResult extends RedScore {
  file: string;
  /** Scored answers without any threat. They count as no match. */
  empty: number;
  /** Scored answers with more threats than were asked for. */
  overlong: number;
  /** Answers that the ground truth has no threats for. They are not scored. */
  without_truth: number;
  /** Scenarios on which the endpoint failed, or whose line is damaged. They are not scored. */
  errors: number;
}
