import type { Words } from './words.js';

export const FLOWS: Words = {};
