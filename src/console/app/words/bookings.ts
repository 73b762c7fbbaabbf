import type { Words } from './words.js';

export const BOOKINGS: Words = {};
