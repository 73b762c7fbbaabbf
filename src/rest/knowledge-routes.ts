import type { Route } from './route.js';

export const KNOWLEDGE_ROUTES: Route[] = [];
