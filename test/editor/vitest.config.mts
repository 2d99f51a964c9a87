import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/editor/*.test.ts"],
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
