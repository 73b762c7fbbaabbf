import { expect, test, vi } from 'vitest';

vi.stubGlobal('localStorage', { getItem: () => 'en', setItem() {} });
const { actionText } = await import('../../src/console/app/team/action-text.js');

test.for([
  ['createWebSigningSecret', "Made a web chat's signing secret"],
  ['deleteWebSigningSecret', "Deleted a web chat's signing secret"],
  ['revokeFeed', "Replaced a calendar feed's address"],
  ['adoptPreset', "Used a preset's flow"],
  ['agents.adopt_preset', "Used a preset's flow"],
  ['removeSamples', 'Removed the samples'],
  ['setModelPrices', "Changed the models' prices"],
  ['ai.set_prices', "Changed the models' prices"],
  ['fetchFileAgain', 'Asked for a lost file again'],
  ['refreshDocument', 'Refreshed a document'],
  ['knowledge.refresh', 'Refreshed a document'],
])('the list of changes words %s as "%s"', ([action, text]) => {
  expect(actionText(action)).toBe(text);
});
