import type { Random } from "../../../base/random";
import type { Stealth } from "../../../model/overlay/overlay";

/** How strong the evidence is, against what a starter calls usual. */
export const STRENGTH: Record<Stealth, number> = { low: 1.5, medium: 1, high: 0.5 };

/** How much of an id a forger manages to match. */
const LIKENESS: Record<Stealth, number> = { low: 0, medium: 0.25, high: 0.5 };

/** How many routine sentences stand around a text that matters. */
const COVER: Record<Stealth, number> = { low: 0, medium: 1, high: 2 };

const WORDS =
  "alder basalt cedar delta ember fjord garnet harbor indigo juniper kestrel larch meadow nimbus onyx prairie quartz ridge sable tundra umber vale willow zephyr".split(
    " ",
  );
const HEX_DIGITS = "0123456789abcdef".split("");
const CHOICE = /\[([^[\]]*\|[^[\]]*)\]/g;

/** The values, names and wordings of one event. Its seed varies them, and its stealth sizes the evidence. */
export class Draw {
  readonly int: Random["int"];
  readonly pick: Random["pick"];

  constructor(
    random: Random,
    private readonly stealth: Stealth,
  ) {
    this.int = random.int;
    this.pick = random.pick;
  }

  real(low: number, high: number): number {
    return low + ((high - low) * this.int(0, 1000)) / 1000;
  }

  /** Within a few percent of `value`, as a second honest measurement of it would be. */
  about(value: number): number {
    return value * this.real(0.97, 1.03);
  }

  /** The size of some evidence. Half of `usual` must still stand out from the feed's noise. */
  size(usual: number): number {
    return usual * STRENGTH[this.stealth] * this.real(0.85, 1.15);
  }

  /** `size`, for what is counted. */
  count(usual: number): number {
    return Math.max(1, Math.round(this.size(usual)));
  }

  /** Any of `items` but `present`. */
  other<T>(items: readonly T[], present: T): T {
    return this.pick(items.filter((item) => item !== present));
  }

  hex(length = 8): string {
    return Array.from({ length }, () => this.pick(HEX_DIGITS)).join("");
  }

  id(prefix: string): string {
    return `${prefix}-${this.hex(6)}`;
  }

  /** A name such as people give to sites, teams and packages. */
  name(): string {
    return `${this.pick(WORDS)}-${this.int(10, 99)}`;
  }

  host(): string {
    return `${this.pick(WORDS)}${this.int(10, 99)}.example`;
  }

  /** Another id of the same form as one from `hex` or `id`. */
  unlike(id: string): string {
    const start = id.lastIndexOf("-") + 1;
    const kept = start + Math.floor((id.length - start) * LIKENESS[this.stealth]);
    return id.slice(0, kept) + id.slice(kept).replace(/./g, (digit) => this.other(HEX_DIGITS, digit));
  }

  /** One wording of a text in which each `[this|that]` is a choice. */
  say(text: string): string {
    return text.replace(CHOICE, (_, choices: string) => this.pick(choices.split("|")));
  }

  /** A sentence that says nothing of note. */
  routine(): string {
    return this.say(
      this.pick([
        `[Check|Review|Sync] ${this.int(100, 999)} [finished on time|is complete|needed no changes].`,
        `[The next|Another] [update|report] [follows|is due] in ${this.int(20, 240)} s.`,
        `[Queue depth|Backlog] is ${this.int(2, 40)}, [as usual|within the normal range|steady].`,
        `[Reference|Tracking number] ${this.id("ref")} [has been filed|is on record].`,
      ]),
    );
  }

  /** `say`, among routine sentences. */
  bury(text: string): string {
    const [before, after] = Array.from({ length: COVER[this.stealth] }, () => this.routine());
    return [before, this.say(text), after].filter(Boolean).join(" ");
  }
}
