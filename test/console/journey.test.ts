import { describe, expect, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { widgetOn } from '../surfaces/web/site.js';
import { openConsole } from './driver.js';

describe.skipIf(!hasChromium)('a manager in the console', () => {
  const world = sharedWorld({ model: false });
  const browser = sharedBrowser();

  test('installs a preset, changes the flow, is stopped by a check, mends it, publishes, and answers a handoff', async () => {
    const admin = await world.root.newTenant();
    const { page, press, submit, field, go, sees } = await openConsole(browser, admin);
    const published = async () =>
      (await admin.graphql('{ agents { nodes { publishedVersion } } }')).agents.nodes[0].publishedVersion;

    await press('Choose: Clinic');
    await submit('Install');
    await press('Connect: Web chat');
    await submit('Connect');
    const chatUrl = await page.getByRole('link', { name: 'Open the chat' }).getAttribute('href');

    await go('Open the agent');
    await go('Checks');
    await press('Add a check');
    await field('Name').fill('Offers the phone');
    await field('The customer writes').fill('Do you have parking?');
    await field('The reply contains').fill('555 0100');
    await submit('Save');

    await go('Flow');
    await press('Message');
    await page.locator('.flow-node.faulty', { hasText: 'must not be blank' }).waitFor();
    await field('Title').fill('Our phone');
    await field('Text').fill('You can also call us.');
    await field('Go to a node').selectOption('booking');
    await field('Connect to').selectOption({ label: 'Our phone' });
    await field('When').selectOption('variable');
    await field('Variable').fill('$booking.outcome');
    await field('Value').selectOption({ label: 'about something else' });
    await sees('It is never taken');
    await press('Try this edge first');
    // The warning moves to the stage's edge, which is now the one that is never taken.
    await page.getByText('Try this edge first').waitFor({ state: 'detached' });
    await press('Warnings: 1');
    await press('Delete this edge');
    await field('Go to a node').selectOption('reception');
    await press('Delete node');
    await sees('No faults');

    await press('Publish');
    await press('Publish now');
    await sees('Not published: a check failed.');
    await sees('Offers the phone:');
    expect(await published()).toBe(1);
    await press('Cancel');

    await page.locator('.flow-node', { hasText: 'Our phone' }).click();
    await field('Text').fill('You can also call us on 555 0100.');
    await press('Publish');
    await submit('Publish now');
    await sees('Version 4 is published');

    const visitor = await browser.newPage();
    await visitor.goto(chatUrl);
    const widget = widgetOn(visitor);
    await widget.say('Do you have parking?');
    await visitor.locator('.bubble', { hasText: 'You can also call us on 555 0100.' }).waitFor();
    await widget.say('I want to talk to a person');

    await go('Inbox');
    await go('Needs a person');
    await sees('I want to talk to a person');
    await press('Take over');
    await field('Write a reply').fill('There is parking behind the clinic.');
    await press('Send');
    await visitor.locator('.bubble', { hasText: 'There is parking behind the clinic.' }).waitFor();
    await press('Hand back to the agent');
    await sees('With the agent');
  }, 180_000);
});
