import { describe, expect, test } from 'vitest';
import { ownWorld } from '../../support/gateway.js';
import { customer, recordsOf } from './setup.js';

describe('--demo', () => {
  const DEMO = { slug: 'demo' };

  test('is a clinic that books its sample doctors, and is installed once', async () => {
    const { root, gateway } = await ownWorld({ model: false, cli: ['serve', '--demo'] });
    const say = customer(root, DEMO);
    const hello = await say('hola');
    expect(hello.response).toMatch(/Hola.*ejemplo/);
    const [service] = (await say(hello.buttons[0])).buttons;
    const [, slot] = (await say(service)).buttons;
    expect((await say('cuanto sale la vacuna?')).response).toMatch(/^Vacunación: 15 USD/);
    expect((await say('hay estacionamiento?')).response).toContain('estacionamiento gratuito');
    expect((await say(slot, 'Ana Pérez', 'Confirmar')).response).toMatch(/\(ejemplo\).*confirmada/);

    await gateway.stop();
    await gateway.start();
    expect(gateway.output).toContain('/agents/demo/run');
    const page = await fetch(/http\S+\/chat\/default\/demo/.exec(gateway.output)[0]);
    expect(page.status).toBe(200);
    expect(await recordsOf(root, 'doctors')).toHaveLength(2);
  });

  test('stays out of a tenant that has a service, and the server starts', async () => {
    const world = await ownWorld({ model: false, cli: ['serve'] });
    await world.root.graphql('mutation { createService(input: { name: "Consulta", minutes: 20 }) { id } }');
    await world.gateway.stop();
    const second = await world.process({}, { cli: ['serve', '--demo'] }).start();
    expect(second.output).toContain('already has services to book');
  });

  test('stays out of a tenant whose agents would offer its samples', async () => {
    const world = await ownWorld({ model: false, cli: ['serve'] });
    await world.root.createAgent({ schedules_enabled: true });
    await world.gateway.stop();
    const second = await world.process({}, { cli: ['serve', '--demo'] }).start();
    expect(second.output).toContain('The demo was not installed');
    expect(await world.root.on(second).graphql('{ agents { totalCount } resources { totalCount } }')).toEqual(
      {
        agents: { totalCount: 1 },
        resources: { totalCount: 0 },
      },
    );
  });
});
