import type { Words } from './words.js';

export const AGENTS: Words = {};
