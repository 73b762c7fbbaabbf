import type { FeatureNeeds } from '../../core/feature.js';
import type { Attempts } from './attempts.js';
import type { Audit } from './audit.js';

export type TeamNeeds = FeatureNeeds & { attempts: Attempts; audit: Audit };
