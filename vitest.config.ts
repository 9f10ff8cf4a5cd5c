import { defineConfig } from 'vitest/config';

const [E2E, SOAK] = ['test/**/*.e2e.test.ts', 'test/**/*.soak.test.ts'];
const withProcesses = {
  globalSetup: 'test/support/tiers/build.ts',
  setupFiles: 'test/support/tiers/quick-start.ts',
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    maxConcurrency: 2,
    maxWorkers: '100%',
    // The files of a worker share their modules, so Babel and zod load once. The price is that `vi.mock` would leak.
    isolate: false,
    unstubEnvs: true,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [E2E, SOAK],
          setupFiles: 'test/support/tiers/no-processes.ts',
          testTimeout: 60_000,
        },
      },
      { extends: true, test: { name: 'e2e', include: [E2E], ...withProcesses } },
      {
        extends: true,
        test: {
          name: 'soak',
          include: [SOAK],
          ...withProcesses,
          testTimeout: 3_600_000,
          env: { LEAFPROOF_TEST_ROUNDS: process.env.LEAFPROOF_TEST_ROUNDS ?? '10' },
        },
      },
    ],
  },
});
