import { count, joinWords } from "../../base/wording";
import type { OptionNames } from "./option-names";

const MOST_NAMED = 12;

interface NoticeTally {
  noun: string;
  remark: string;
  total: number;
  /** Each name, with where it first came. */
  places: Map<string, string>;
}

/** What an import has to tell. Each thing is told once, however often it happens. */
export class Notices {
  private readonly entries = new Map<string, NoticeTally | undefined>();

  constructor(readonly names: OptionNames) {}

  say(sentence: string): void {
    this.entries.set(sentence, undefined);
  }

  /** Adds to a sentence such as `2 calls without a result: "a" (message 3) and "b" (message 5).` */
  tally(noun: string, remark: string, name: string, place = ""): void {
    const key = `${noun} ${remark}`;
    const tally = this.entries.get(key) ?? { noun, remark, total: 0, places: new Map<string, string>() };
    this.entries.set(key, tally);
    tally.total++;
    if (tally.places.size <= MOST_NAMED && !tally.places.has(name)) tally.places.set(name, place);
  }

  get sentences(): string[] {
    return Array.from(this.entries, ([sentence, tally]) => {
      if (!tally) return sentence;
      const named = Array.from(tally.places, ([name, place], index) =>
        index === MOST_NAMED ? "more" : place === "" ? name : `${name} (${place})`,
      );
      return `${count(tally.total, tally.noun)} ${tally.remark}: ${joinWords(named)}.`;
    });
  }
}
