import { describe, expect, test } from 'vitest';
import { KEY, orderServer } from '../features/integrations/order-server.js';
import { DESKTOP, sharedBrowser } from '../support/browser.js';
import { eventually, sharedWorld } from '../support/gateway.js';
import { hasChromium } from '../support/storage.js';
import { openConsole } from './driver.js';

describe.skipIf(!hasChromium)('HTTP tools and follow-ups in the console', { timeout: 120_000 }, () => {
  const world = sharedWorld({ model: false, env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
  const browser = sharedBrowser();

  test('an owner makes an order look-up, tries it, picks its parts and gives it to an agent', async () => {
    const [admin, server] = await Promise.all([world.root.newTenant(), orderServer()]);
    const agent = await admin.createAgent();
    const { page, press, submit, field, sees, accessibilityFaults } = await openConsole(
      browser,
      admin,
      '/integrations/http',
      { ...DESKTOP, locale: 'es' },
    );
    await press('Nueva herramienta');
    await field('Nombre corto').fill('pedido');
    await field('Qué hace').fill('Dice cómo va un pedido');
    await field('Dirección').fill('https://{{tienda}}.example/');
    await press('Añadir cabecera');
    await field('Cabecera').fill('Authorization');
    expect(await field('Valor').getAttribute('placeholder')).toBe('Bearer …');
    await field('Valor').fill(`Bearer ${KEY}`);
    await press('Guardar');
    await sees('no en el servidor');
    await field('Dirección').fill(`${server.url}/orders/{{numero}}?phone={{$contact.phone}}`);
    await field('Qué es').fill('El número del pedido');
    expect(await accessibilityFaults()).toEqual([]);
    await submit('Guardar');

    await press('Probar');
    await field('numero').fill('B2');
    await field('Teléfono de un cliente').fill('+34 612 000 111');
    await press('Enviar la petición');
    await sees('El servicio respondió 404');
    await field('numero').fill('A1');
    await press('Enviar la petición');
    await field('order.status: shipped').check();
    await field('order.eta: Friday').check();
    await press('Guardar la selección');
    await sees('Guardado.');
    await press('Enviar la petición');
    await sees('{{http:pedido.status}}');
    expect(await accessibilityFaults()).toEqual([]);
    await press('Cerrar');
    expect(server.requests.at(-1).url).toBe('/orders/A1?phone=%2B34612000111');

    await press('Editar');
    await field('Dirección').fill('http://127.0.0.1/never-called/{{numero}}');
    await press('Guardar');
    await sees('debe escribirse de nuevo');
    await press('Cancelar');

    await page.goto(`${world.gateway.url}/console/agents/${agent.slug}/settings`);
    await field('HTTP: pedido(numero)').check();
    await press('Guardar borrador');
    await eventually(async () =>
      expect((await admin.graphql('{ httpTools { usedBy { agents } } }')).httpTools[0].usedBy.agents).toEqual(
        [agent.slug],
      ),
    );
    await page.goto(`${world.gateway.url}/console/integrations/http`);
    await press('Eliminar');
    await sees(`mientras la usen: ${agent.slug}`);
  });

  test('an edge becomes a timeout on the canvas, and the test chat simulates the silence', async () => {
    const admin = await world.root.newTenant();
    const nodes = [
      {
        id: 'ask',
        type: 'say',
        text: 'Which size?',
        edges: [{ to: 'nudge', condition: { type: 'variable', name: 'reply', operator: 'exists' } }],
      },
      { id: 'nudge', type: 'say', text: 'Still there?' },
    ];
    const agent = await admin.createAgent({ flow: { entry_node_id: 'ask', nodes } });
    const { page, press, field, sees } = await openConsole(
      browser,
      admin,
      `/agents/${agent.slug}/flow`,
      DESKTOP,
    );
    await page.locator('.react-flow__edge-textbg').click();
    await field('When').selectOption('timeout');
    await field('Minutes of silence').fill('120');
    await sees('2 h with no answer');
    await press('Save draft');
    await sees('Unpublished changes');
    await page.goto(`${world.gateway.url}/console/agents/${agent.slug}`);
    await field('Write a test message').fill('hi');
    await press('Send');
    await press('Simulate 2 h with no answer');
    await page.locator('.thread').getByText('Still there?').first().waitFor();
  });
});
