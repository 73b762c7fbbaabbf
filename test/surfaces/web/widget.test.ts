import { describe, expect, test } from 'vitest';
import { signed } from '../../core/contacts/setup.js';
import { lastUserText } from '../../fakes/openai.js';
import { bookingsOf } from '../../features/scheduling/setup.js';
import { PHONE, sharedBrowser } from '../../support/browser.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { hasChromium, hasServers } from '../../support/storage.js';
import { startBalancer, startSite, widgetOn } from './site.js';
import { connectWeb, newChat, operatorSays } from './visitor.js';

const RICH =
  '# Prices\n\n- **Cleaning**: `$40`\n- [Book](https://clinic.example/book)\n\n| Day | Opens |\n|---|---|\n| Mon | 9 |';
const HOSTILE =
  '<img src=x onerror="alert(1)"> [click](javascript:alert(1)) ![logo](https://clinic.example/a.png)';
const RULES = [
  { type: 'exact', pattern: 'prices', response: RICH, buttons: ['More', 'Less'] },
  { type: 'exact', pattern: 'html', response: HOSTILE },
];

/**
 * Makes the model stop half way through each answer, until the returned function is called. With the tags it is
 * streamed by any process, also one that has not yet seen this model answer.
 */
function holdAnswers(world, after) {
  let release;
  const until = new Promise((resolve) => {
    release = resolve;
  });
  world.provider.answer(() => ({ text: `<think></think>${after} and the rest`, hold: { after, until } }));
  return () => {
    release();
    world.provider.answer((body) => `echo: ${lastUserText(body)}`);
  };
}

describe.skipIf(!hasChromium)('the widget, in a page of another origin', () => {
  const world = sharedWorld();
  const browser = sharedBrowser();

  async function visit({
    agent = { rules: RULES },
    input = {},
    device = {},
    tag = (same) => same,
    lang = 'en',
  } = {}) {
    const site = await startSite();
    const chat = await newChat(world, agent, { allowedOrigins: [site.url], ...input });
    site.embed(tag(chat.snippet), lang);
    const page = await browser.newPage({ reducedMotion: 'reduce', ...device });
    const logged = [];
    page.on('console', (message) => logged.push(message.text()));
    await page.goto(site.url);
    return { ...chat, site, page, logged, widget: widgetOn(page) };
  }

  test('takes a visitor whom the site has signed, and keeps nothing of them after they log out', async () => {
    const rules = [{ type: 'exact', pattern: 'who', response: 'You are {{$contact.name}}' }];
    const { admin, agent, site, snippet, page, widget, logged } = await visit({ agent: { rules } });
    const { secret } = await admin.graphql(
      `mutation { secret: createWebSigningSecret(agent: "${agent.id}") }`,
    );
    async function loadWith(token) {
      site.embed(snippet.replace(' async', ` data-visitor="${token}" async`));
      await page.reload();
      await widget.open();
    }
    await loadWith(signed(secret, { sub: 7, name: 'Ana' }));
    await widget.say('who');
    await widget.shows(['who', 'You are Ana']);
    await page.keyboard.press('Escape');
    await loadWith(signed(secret, { sub: 7 }));
    await widget.shows(['who', 'You are Ana']);
    await page.keyboard.press('Escape');

    await loadWith(signed(secret, { sub: 7, exp: 1 }));
    await eventually(() => expect(logged.join()).toContain('it has expired'));
    await widget.say('who');
    await widget.shows(['who', 'You are']);
    expect(
      await page.evaluate(() => Object.keys(localStorage).filter((key) => key.endsWith(':token'))),
    ).toEqual([]);
  });

  test('keeps buttons on offer until one is pressed', async () => {
    const { page, widget } = await visit({ input: { welcomeButtons: ['Prices'] } });
    await widget.open();
    await widget.press('Prices');
    await page.getByRole('button', { name: 'More' }).waitFor();
    await widget.say('one moment');
    await page.locator('.message:not(.draft)', { hasText: 'echo: one moment' }).waitFor();
    expect(await page.locator('.option').allInnerTexts()).toEqual(['More', 'Less']);
    await widget.press('More');
    expect(await page.locator('.option').count()).toBe(0);
  });

  test('shows typing, then the text so far, and announces only the finished reply', async () => {
    const { page, widget } = await visit();
    await widget.open();
    let begin;
    world.provider.answer(() => new Promise((resolve) => (begin = resolve)));
    await widget.say('one');
    await page.getByRole('img', { name: 'Typing…' }).waitFor();
    await eventually(() => begin('First'));
    await widget.shows(['one', 'First']);

    const release = holdAnswers(world, 'The **start**');
    await widget.say('two');
    await page.locator('.draft strong', { hasText: 'start' }).waitFor();
    expect(await widget.announced()).toEqual(['Assistant: First ']);
    release();
    await widget.shows(['one', 'First', 'two', 'The start and the rest']);
    expect(await page.locator('.draft').count()).toBe(0);
    expect(await widget.announced()).toEqual(['Assistant: First ', 'Assistant: The start and the rest ']);
  });

  test("renders Markdown, and leaves HTML and the visitor's own text as they are", async () => {
    const { page, widget } = await visit();
    await widget.open();
    await widget.say('html');
    await widget.shows(['html', '<img src=x onerror="alert(1)"> click logo']);
    await widget.say('**prices**');
    await page.getByRole('cell', { name: 'Mon' }).waitFor();

    expect(await page.locator('.customer .bubble').last().innerText()).toBe('**prices**');
    expect(await page.locator('.bubble li strong').innerText()).toBe('Cleaning');
    expect(await page.locator('.bubble img').count()).toBe(0);
    expect(await page.getByRole('link').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      'https://clinic.example/a.png',
      'https://clinic.example/book',
    ]);
  });

  test('keeps what it could not send, also over a reload, and sends it once and in order', async () => {
    const { admin, agent, page, widget } = await visit();
    await widget.open();
    await page.route('**/messages', (route) => route.abort());
    await widget.say('one');
    await page.locator('.failure').waitFor();
    await widget.say('two');
    await eventually(async () => expect(await page.locator('.failed').count()).toBe(2));
    expect(await widget.accessibilityFaults()).toEqual([]);
    const triedAgain = page.waitForRequest('**/messages');
    await page.reload();
    await (await triedAgain).response();
    await eventually(async () => expect(await page.locator('.failed').count()).toBe(2));

    await page.unroute('**/messages');
    await widget.press('Try again');
    await eventually(async () =>
      expect(await page.locator('.agent:not(.draft) .bubble').allInnerTexts()).toEqual([
        expect.any(String),
        'echo: one',
        'echo: two',
      ]),
    );
    expect(await page.locator('.customer .bubble').allInnerTexts()).toEqual(['one', 'two']);
    expect((await admin.runs(agent)).map(({ inputMessage }) => inputMessage)).toEqual(['one', 'two']);
  });

  test('says so when the visitor writes too fast, and sends it on a retry', async () => {
    const { admin, agent, page, widget } = await visit({ input: { visitorMessagesPerMinute: 1 } });
    await widget.open();
    await widget.say('one');
    await widget.shows(['one', 'echo: one']);
    await widget.say('two');
    await page.locator('.failure', { hasText: 'too many messages' }).waitFor();
    await connectWeb(admin, agent, { visitorMessagesPerMinute: null });
    await widget.press('Try again');
    await widget.shows(['one', 'echo: one', 'two', 'echo: two']);
  });

  test('works by keyboard alone, and counts replies that come while it is closed', async () => {
    const { admin, page, widget } = await visit();
    await page.locator('.launcher').waitFor();
    expect(await widget.accessibilityFaults()).toEqual([]);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await widget.focused()).toBe('Message');
    await page.keyboard.type('prices\n');
    await page.getByRole('button', { name: 'Less' }).waitFor();
    await page.keyboard.press('Shift+Tab');
    expect(await widget.accessibilityFaults()).toEqual([]);
    await page.keyboard.press('Enter');
    await page.locator('.message:not(.draft)', { hasText: 'echo: Less' }).waitFor();
    expect(await widget.focused()).toBe('Message');

    await page.keyboard.press('Escape');
    expect(await page.getByRole('dialog').count()).toBe(0);
    expect(await widget.focused()).toBe('Open chat');
    await operatorSays(admin, 'Ana here');
    await eventually(async () => expect(await widget.focused()).toBe('Open chat. New messages: 1'));
    expect(await widget.announced()).toEqual(['Our team: Ana here ']);
    await page.keyboard.press('Enter');
    expect(await page.getByRole('status').innerText()).toBe('A person is helping you');
  });

  test('fills a phone, and keeps the focus inside while it does', async () => {
    const { page, widget } = await visit({ device: PHONE, input: { color: '#ffe600' } });
    await widget.open();
    await widget.say('prices');
    await page.getByRole('button', { name: 'More' }).waitFor();
    expect(await page.getByRole('dialog').boundingBox()).toEqual({ x: 0, y: 0, ...PHONE.viewport });
    expect(await widget.accessibilityFaults()).toEqual([]);
    for (const name of ['Attach a file', 'Send', 'Start a new conversation']) {
      await page.keyboard.press('Tab');
      expect(await widget.focused()).toBe(name);
    }
    await widget.press('Close chat');
    expect(await widget.focused()).toBe('Open chat');
  });

  test('takes its look from the tag before the channel, and its language from the page', async () => {
    const { page, widget } = await visit({
      lang: 'es-MX',
      input: { title: 'From the channel', welcome: 'Bienvenida', color: '#000' },
      tag: (tag) => tag.replace(' async', ' data-title="Taller" data-color="#ffe600" data-position="left"'),
    });
    await widget.press('Abrir el chat');
    const panel = page.getByRole('dialog', { name: 'Taller' });
    expect((await panel.boundingBox()).x).toBe(20);
    expect(await panel.locator('.bubble').innerText()).toBe('Bienvenida');
    const style = await panel.locator('.head').evaluate((head) => {
      const { backgroundColor, color, letterSpacing } = getComputedStyle(head);
      return [backgroundColor, color, letterSpacing];
    });
    expect(style).toEqual(['rgb(255, 230, 0)', 'rgb(0, 0, 0)', 'normal']);
  });

  test('shows nothing on a site that is not allowed, and tells its developer why', async () => {
    const { page, logged } = await visit({ input: { allowedOrigins: [] } });
    await eventually(() => expect(logged.join()).toContain('Add it to allowedOrigins'));
    expect(await page.locator('turno-chat').count()).toBe(0);
  });

  test('says that the visitor waits, and counts a reply that came while they were away', async () => {
    const rules = [{ type: 'exact', pattern: 'person', response: 'Calling', action: { type: 'handoff' } }];
    const { admin, page, widget } = await visit({ agent: { rules } });
    await widget.open();
    await page.keyboard.type('person');
    await page.getByRole('textbox').dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    expect(await page.getByRole('textbox').inputValue()).toBe('person');
    await page.keyboard.press('Enter');
    await widget.shows(['person', 'Calling']);
    await eventually(async () =>
      expect(await page.getByRole('status').innerText()).toBe('Waiting for a person'),
    );
    await widget.press('Close chat');
    const site = page.url();
    await page.goto(`${world.gateway.url}/chat/nobody/here`);
    expect(await page.getByRole('heading').innerText()).toBe('This chat is not available');
    await operatorSays(admin, 'Ana here');
    await page.goto(site);
    await widget.press('Open chat. New messages: 1');
    await widget.press('Close chat');
    expect(await widget.focused()).toBe('Open chat');
  });

  test('starts anew when asked to, or when its token is no longer good', async () => {
    const { admin, channel, page, widget } = await visit();
    await widget.open();
    await widget.say('private');
    await widget.shows(['private', 'echo: private']);
    page.on('dialog', (dialog) => dialog.accept());
    await widget.press('Start a new conversation');
    await widget.shows([]);
    await widget.say('still me');
    await widget.shows(['still me', 'echo: still me']);
    expect(await admin.graphql('{ contacts { totalCount } sessions { totalCount } }')).toEqual({
      contacts: { totalCount: 1 },
      sessions: { totalCount: 2 },
    });
    await widget.press('Forget me on this device');
    await widget.shows([]);
    expect(await page.evaluate(() => Object.keys(localStorage))).toEqual([]);

    await page.evaluate((id) => localStorage.setItem(`turno:${id}:token`, '"of another key"'), channel.id);
    await widget.say('again');
    await widget.shows(['again', 'echo: again']);
    expect((await admin.graphql('{ conversations { totalCount } }')).conversations.totalCount).toBe(2);
  });

  test('has a page of its own, which needs no allowed origin and no storage', async () => {
    const title = '</title><b>Ana & "Co"';
    const { pageUrl } = await newChat(world, { language: 'es' }, { title });
    const page = await browser.newPage({ reducedMotion: 'reduce' });
    await page.addInitScript(() =>
      Object.defineProperty(window, 'localStorage', {
        get() {
          throw new DOMException('Denied', 'SecurityError');
        },
      }),
    );
    await page.goto(pageUrl);
    const widget = widgetOn(page);
    await page.getByRole('textbox', { name: 'Mensaje' }).waitFor();
    await widget.say('hola');
    await widget.shows(['hola', 'echo: hola']);
    expect(await page.title()).toBe(title);
    expect(await widget.accessibilityFaults()).toEqual([]);
  });
});

describe.skipIf(!hasChromium)('the demo, with no provider', () => {
  const world = sharedWorld({ demo: true, model: false });
  const browser = sharedBrowser();

  test('books an appointment in a page of another origin, under a strict policy, and shows it after a reload', async () => {
    const site = await startSite();
    site.embed((await connectWeb(world.root, { id: 'demo' }, { allowedOrigins: [site.url] })).snippet, 'es');
    const page = await browser.newPage();
    const logged = [];
    page.on('console', (message) => logged.push(message.text()));
    await page.goto(site.url);
    const widget = widgetOn(page);

    await widget.open();
    await widget.say('hola');
    await page.locator('.bubble', { hasText: 'ficticios' }).last().waitFor();
    await widget.press('Reservar una cita');
    await widget.press('Consulta');
    const slots = page.getByRole('button', { name: /\d:\d\d/ });
    const slot = await slots.last().innerText();
    await widget.press(slot);
    await page.locator('.bubble', { hasText: '¿A nombre de quién' }).waitFor();
    await widget.say('María Pérez');
    await widget.press('Confirmar');
    await eventually(async () =>
      expect(await bookingsOf(world.root, 'name status')).toEqual([
        { name: 'María Pérez', status: 'CONFIRMED' },
      ]),
    );
    const history = await eventually(async () => {
      const texts = await page.locator('.message:not(.draft) .bubble').allInnerTexts();
      expect(texts.slice(-2)).toEqual(['Confirmar', expect.stringContaining(`${/\d+:\d\d/.exec(slot)} `)]);
      expect(texts.at(-3)).toContain(slot);
      return texts.slice(1);
    });
    expect(logged).toEqual([]);

    await page.reload();
    await widget.shows(history);
    const thread = page.getByRole('group', { name: 'Conversación' });
    await eventually(async () => {
      const { above, below } = await thread.evaluate(({ scrollTop, scrollHeight, clientHeight }) => ({
        above: scrollTop,
        below: scrollHeight - scrollTop - clientHeight,
      }));
      expect([above > 0, below < 2], 'it is scrolled to its end').toEqual([true, true]);
    });
    expect(await widget.announced()).toEqual([]);
  });
});

describe.skipIf(!hasChromium || !hasServers)('the widget, with two processes', () => {
  const world = sharedWorld({ storage: 'servers' });
  const browser = sharedBrowser();

  test('catches up through another process after a dropped connection, with nothing lost or doubled', async () => {
    const [site, balancer, other] = await Promise.all([
      startSite(),
      startBalancer(world.gateway),
      world.process().start(),
    ]);
    const { admin, agent, snippet } = await newChat(world, {}, { allowedOrigins: [site.url] });
    site.embed(snippet.replace(world.gateway.url, balancer.url));
    const page = await browser.newPage();
    await page.goto(site.url);
    const widget = widgetOn(page);
    await widget.open();
    await widget.say('one');
    await widget.shows(['one', 'echo: one']);

    const release = holdAnswers(world, 'Half');
    await widget.say('two');
    await page.locator('.draft', { hasText: 'Half' }).waitFor();
    balancer.pointAt(null);
    await page.getByText('Reconnecting…').waitFor();
    release();
    await eventually(async () => expect(await admin.runs(agent)).toHaveLength(2));
    await operatorSays(admin, 'While you were away');
    await widget.say('three');
    await page.locator('.failure').waitFor();

    await world.gateway.kill();
    balancer.pointAt(other);
    await eventually(async () => expect(await admin.on(other).runs(agent)).toHaveLength(3));
    await operatorSays(admin.on(other), 'Got it');
    await widget.shows([
      'one',
      'echo: one',
      'two',
      'Half and the rest',
      'While you were away',
      'three',
      'Got it',
    ]);
    expect(await page.locator('.draft, .failure').count()).toBe(0);
  });
});
