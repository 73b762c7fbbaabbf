import { expect } from 'vitest';
import { day } from '../features/scheduling/setup.js';
import type { Client } from '../support/client.js';
import { gate } from '../support/gate.js';
import { eventually, type Gateway } from '../support/gateway.js';
import { CHAT, clinic, model, mutate, ownProvider, RULES, tell } from './fill.js';

/** A tenant with work that is still to do: a reminder, a reply to send again, and a message behind a running turn. */
export async function fillBusyTenant(root: Client, world) {
  const admin = await root.newTenant();
  const clinicBot = await clinic(admin, world.telegram);
  await tell(clinicBot, CHAT.reminded, 'hola');
  const [contact] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
  const booking = await mutate(
    admin,
    `createBooking(input: { startsAt: "${day(5)}T10:00", contact: "${contact.id}" })`,
  );

  await ownProvider(admin, world.provider);
  const { bot } = await world.botWith({ rules: RULES }, admin);
  const later = {
    error_code: 429,
    description: 'Too Many Requests: retry after 600',
    parameters: { retry_after: 600 },
  };
  const slowBot = (await world.botWith({ rules: RULES }, admin)).bot;
  slowBot.failNext('sendMessage', later);
  await slowBot.post(slowBot.text(CHAT.retrying, 'ping'));
  await eventually(() => expect(slowBot.calls.map(({ status }) => status)).toContain(429));

  const turn = gate();
  const asked = gate();
  world.provider.answer(async (body) => {
    asked.open();
    await turn.passed;
    return model(body);
  });
  await bot.post(bot.text(CHAT.waiting, 'I am Eva'));
  await asked.passed;
  await bot.post(bot.text(CHAT.waiting, 'Do you remember?'));
  return { admin, clinicBot, booking, bot, slowBot, finishTurn: turn.open };
}

/** Stops the gateway as an operator does, and leaves the busy tenant's work due, as after some days of being off. */
export async function stopWithWorkDue(gateway: Gateway, busy): Promise<void> {
  const stopped = gateway.stop();
  // The port closes once no more work is taken up. The held turn keeps the database open.
  await eventually(() => expect(fetch(`${gateway.url}/healthz`)).rejects.toThrow());
  await gateway.sql(
    `with booking as (
       update bookings set starts_at = starts_at - $2::interval, ends_at = ends_at - $2::interval where id::text = $1)
     update jobs set run_at = run_at - $2::interval where key = $1`,
    [busy.booking.id, '96 hours'],
  );
  await gateway.sql('update outbox set next_attempt_at = now() where not failed');
  busy.finishTurn();
  expect(await stopped, gateway.output).toBe(0);
}
