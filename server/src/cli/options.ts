import { InvalidArgumentError, Option } from "@commander-js/extra-typings";

export const wholeNumber =
  (least: number) =>
  (text: string): number => {
    if (!/^-?\d{1,15}$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`It must be a whole number from ${least}.`);
    return Number(text);
  };

/** The first format is the default. */
export const formatOption = <const Name extends string>(names: readonly Name[]) =>
  new Option("--format <format>", "how to print the result").choices(names).default(names[0] as Name);

export const keysOf = <Name extends string>(table: Record<Name, unknown>): Name[] => Object.keys(table) as Name[];
