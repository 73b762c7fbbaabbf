import { vi } from 'vitest';

// A worker runs many test files. It keeps the packages loaded, and each file gets new copies of our own modules.
vi.resetModules();
