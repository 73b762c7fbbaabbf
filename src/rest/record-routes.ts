import type { Route } from './route.js';

export const RECORD_ROUTES: Route[] = [];
