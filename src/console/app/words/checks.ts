import type { Words } from './words.js';

export const CHECKS: Words = {};
