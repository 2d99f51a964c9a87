import { defineConfig } from "vitest/config";

// Each install from git fetches the build tools and builds.
export default defineConfig({
  test: { include: ["test/install/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
});
