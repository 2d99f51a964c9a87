// Overlays, episodes and models supply text. Each surface of the editor has its own markup, which that text must not trigger.

/** For the status bar, pickers, lenses and tests, where `$(name)` is an icon. */
export const inLabel = (text: string): string => text.replace(/\s+/g, " ").replaceAll("$(", "$\u200b(");

/** For notifications, where `[text](command:…)` is a link that runs a command. */
export const inNotification = (text: string): string => text.replaceAll("](", "]\u200b(");

export function shorten(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ");
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

/** In lines of at most `length`, unless one word is longer. */
export const wrap = (text: string, length: number): string[] =>
  text.replace(/\s+/g, " ").match(new RegExp(`\\S.{0,${length - 1}}(?= |$)|\\S+`, "g")) ?? [];

/** For a name, whose end often tells it from others. */
export const shortenInside = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length / 2 - 1)}…${text.slice(-length / 2)}` : text;

export const count = (n: number, noun: string): string => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
