import { expect, it } from "vitest";
import { byText, byTextAndArticle, matchThreats, similarity } from "../../server/src/features/red/match";
import { articleOf } from "../../server/src/features/red/threats";

const threat = (text, article?) => ({ Threat: text, "RED Article": article });

it("ignores case and order, and deletes punctuation without splitting words", () => {
  expect(similarity("Rogue Wi-Fi, again!", "again rogue WIFI")).toBe(100);
  expect(similarity("drone’s", "drones")).toBe(100);
  expect(similarity("wi-fi", "wi fi")).toBeLessThan(70);
});

it.each(["", " ", "?!", " … "])("matches nothing with %j", (text) => {
  expect(byText(threat(text), threat("jamming - of the link"))).toBe(false);
  expect(byText(threat(text), threat(text))).toBe(false);
});

it("matches from a ratio of 70, after rounding", () => {
  const pair = (same, other) =>
    [threat("a".repeat(same) + "b".repeat(other)), threat("a".repeat(same) + "c".repeat(other))] as const;
  expect([byText(...pair(7, 3)), byText(...pair(16, 7)), byText(...pair(9, 4))]).toEqual([true, true, false]);
});

it("lets each prediction take the first unused threat, even where another pairing would find more", () => {
  const truths = [threat("jamming spoofing"), threat("jamming theft")];
  expect(matchThreats([threat("jamming"), threat("spoofing")], truths, byText)).toEqual([truths[0]]);
  expect(matchThreats([threat("jamming"), threat("jamming")], truths, byText)).toEqual(truths);
});

it("passes over a threat of another article to find one of its own", () => {
  const truths = [threat("stolen logs", "(d)"), threat("stolen logs", "(e)"), threat("stolen logs")];
  expect(matchThreats([threat("logs", "e"), threat("logs")], truths, byTextAndArticle)).toEqual([truths[1]]);
});

it.each([
  ["(d)", "d"],
  ["E", "e"],
  ["3.3f", "f"],
  ["RED Article 3(3)(e): data", "e"],
  ["(d) or (e)", undefined],
  ["(g)", undefined],
  [null, undefined],
])("reads the article %j", (written, article) => expect(articleOf(threat("", written))).toBe(article));
