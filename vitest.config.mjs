import { defineConfig } from 'vitest/config';

export default defineConfig({
  // By default one core is left free, which on two cores means one file at a time.
  test: { maxWorkers: '100%', include: ['tests/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000 },
});
