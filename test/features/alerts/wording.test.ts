import { expect, test } from 'vitest';
import { alertMessage } from '../../../src/features/alerts/wording.js';

test.each([
  ['notes', '/console/integrations'],
  ['http:order', '/console/integrations/http'],
])('the alert that %s was turned off leads to its page', (integration, url) => {
  const alert = { id: '1', type: 'integration.deactivated', data: { integration }, who: null } as const;
  expect(alertMessage([alert], { language: 'en', business: 'Shop', baseUrl: '' }).lines[0].url).toBe(url);
});
