#!/usr/bin/env node

// Commit hooks and editors wait for these two, so neither loads the other commands.
const args = process.argv.slice(2);
if (args.join(" ") === "lsp --stdio") void import("../lsp/main");
else if (args[0] === "lint")
  void import("./program").then(({ runProgram }) => runProgram([() => import("./commands/lint")]));
else void import("./all-commands");
