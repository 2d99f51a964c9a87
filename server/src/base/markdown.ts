/** Markup, an underscore that could start emphasis, a list or heading mark, and what makes a bare address a link. */
const MARKUP = /[\\`*[\]<>|&~$@]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[-+#=]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./giu;

/** Text from a file or a model, on one line, that Markdown shows as it is. Ids stay readable in editors that show the source. */
export const inMarkdown = (text: string): string => text.trim().replace(/\s+/g, " ").replace(MARKUP, "\\$&");
